#include "camera/stages/avoid/scout.h"

#include <algorithm>
#include <array>

#include "camera/parts/clearance.h"
#include "math/rotation.h"

namespace camrig {
namespace {

// Thick enough that a line along a surface, or past the very edge of one, touches it.
constexpr Metres kWire = 0.02;

// Whether a square of wire fits round `centre`. No wall through the centre leaves room for one.
bool is_encircled(const Solids& solids, const Vec3& centre, const Vec3& along, const Vec3& across) {
  const std::array corners{centre + along - across, centre + along + across,
                           centre - along + across, centre - along - across};
  const Vec3* start = &corners.back();
  for (const Vec3& end : corners) {
    if (solids.sweep(*start, end, kWire)) {
      return false;
    }
    start = &end;
  }
  return true;
}

bool is_shut_in(const Solids& solids, const Vec3& point, const Vec3& direction, Metres cell) {
  const auto is_walled = [&](const Vec3& side) {
    return solids.blocked(point, point + (side * cell));
  };
  return std::ranges::all_of(std::array{direction, kRight, -kRight, kForward, -kForward},
                             is_walled);
}

// The first point along the arm that is inside nothing. Failing that, the pivot.
Vec3 emerged(const Solids& solids, const Vec3& pivot, const Vec3& arm, Metres cell) {
  constexpr Metres kStride = 0.25;
  constexpr int kMostStrides = 24;
  const Metres length = glm::length(arm);
  Metres gone = 0;
  for (int stride = 0; stride < kMostStrides && gone < length; ++stride) {
    const Vec3 point = pivot + (arm * (gone / length));
    const Metres depth = -solids.nearest(point, 0).value_or(Contact{}).distance;
    if (depth <= 0 && !is_shut_in(solids, point, arm / length, cell)) {
      return point;
    }
    gone += std::max(depth, kStride);
  }
  return pivot;
}

}  // namespace

Vec3 touch_of(const Solids& solids, const Hit& hit, const Vec3& from, const Vec3& to,
              Metres radius) {
  const std::optional<Contact> overlap =
      hit.fraction == 0 ? solids.nearest(from, radius) : std::nullopt;
  return overlap ? overlap->point : from + ((to - from) * hit.fraction) - (hit.normal * radius);
}

std::optional<Vec3> way_round(const Solids& solids, const Vec3& touch, const Vec3& direction,
                              Metres width) {
  if (width <= 0) {
    return std::nullopt;
  }
  const Vec3 level = look_rotation(direction, kUp).value_or(kUnrotated) * kRight;
  if (is_encircled(solids, touch, direction * width, level * width)) {
    return level;
  }
  const Vec3 upright = glm::cross(level, direction);
  if (width < kNarrow && is_encircled(solids, touch, direction * width, upright * width)) {
    return upright;
  }
  return std::nullopt;
}

bool is_passable(const Solids& solids, const Vec3& from, const Vec3& to) {
  const std::optional<Hit> hit = solids.sweep(from, to, 0);
  if (!hit) {
    return true;
  }
  const Vec3 touch = touch_of(solids, *hit, from, to, 0);
  const Vec3 direction = glm::normalize(to - from);
  return way_round(solids, touch, direction, kNarrow / 4) ||
         way_round(solids, touch, direction, kNarrow);
}

Anchor Scout::anchor(const Solids& solids, const Vec3& pivot, const Vec3& arm) const {
  // The boom has this much to spare at its start, so that it can set out along a wall.
  constexpr double kElbowRoom = 1.25;
  const Metres wanted = radius * kElbowRoom;
  const std::optional<Contact> closest = solids.nearest(pivot, std::max({wanted, cell, sinking}));
  if (!closest) {
    return {pivot, radius};
  }
  // Most often this is only the floor under its feet, which takes fewer queries to settle.
  constexpr double kFloorSlope = 0.7;
  if (std::abs(closest->distance) < kWire && std::abs(closest->normal.y) > kFloorSlope) {
    const Vec3 lifted =
        closest->point + (closest->normal * std::copysign(wanted, closest->normal.y));
    if (!solids.nearest(lifted, wanted - kSightMargin) &&
        !is_shut_in(solids, lifted, limit_length(arm, 1), cell)) {
      return {lifted, radius};
    }
  }
  Vec3 start = pivot;
  const Vec3 above = pivot + (kUp * sinking);
  const Vec3 below = pivot - (kUp * kWire);
  if (const std::optional<Hit> floor = solids.sweep(above, below, 0);
      floor && floor->fraction > 0) {
    start = touch_of(solids, *floor, above, below, 0) + (kUp * kWire);
  }
  const Clearing clearing = pushed_clear(solids, emerged(solids, start, arm, cell), wanted);
  return {clearing.point, std::max(clearing.room / kElbowRoom, kWire)};
}

Anchor Scout::raised(const Solids& solids, const Anchor& anchor, Metres height) {
  const std::optional<Hit> floor = solids.sweep(anchor.point, anchor.point - (kUp * height), 0);
  if (!floor) {
    return anchor;
  }
  // It stops short of a ceiling, so that the boom can still set out upwards.
  const Metres spare = anchor.radius;
  const Metres reach = (height * (1 - floor->fraction)) + spare;
  const std::optional<Hit> ceiling =
      solids.sweep(anchor.point, anchor.point + (kUp * reach), anchor.radius);
  const Metres rise = std::max((reach * ceiling.value_or(Hit{1}).fraction) - spare, 0.0);
  return {anchor.point + (kUp * rise), anchor.radius, rise};
}

FreeShare Scout::free_share(const Solids& solids, const Anchor& anchor, const Vec3& tip,
                            double camera) const {
  constexpr int kMostPassed = 12;
  const Vec3 way = tip - anchor.point;
  const Metres length = glm::length(way);
  FreeShare free;
  double passed = 0;
  for (int count = 0; passed < 1; ++count) {
    const Vec3 from = anchor.point + (way * passed);
    const std::optional<Hit> hit = solids.sweep(from, tip, anchor.radius);
    if (!hit) {
      break;
    }
    const double share = passed + ((1 - passed) * hit->fraction);
    const Vec3 touch = touch_of(solids, *hit, from, tip, anchor.radius);
    const Metres depth = glm::dot(touch - anchor.point, way) / length;
    const auto is_within = [&](Metres width) {
      return count < kMostPassed && way_round(solids, touch, way / length, width);
    };
    if (is_within(thin)) {
      passed = (depth + thin) / length;
      continue;
    }
    free.of_all = std::min(free.of_all, share);
    passed = (depth + kNarrow) / length;
    if (passed >= camera || !is_within(kNarrow)) {
      free.of_walls = share;
      break;
    }
  }
  return free;
}

}  // namespace camrig
