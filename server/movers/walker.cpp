#include "movers/walker.h"

#include <algorithm>
#include <cmath>

#include "math/exact.h"
#include "math/rotation.h"

namespace camrig {
namespace {

constexpr double kGravity = 9.81;
constexpr Metres kDeepestFloor = 1e4;
// The probe is this wide, so that it does not drop through a crack.
constexpr Metres kProbeRadius = 0.04;
constexpr Metres kNegligible = 1e-6;
constexpr int kMostSpheres = 16;
constexpr int kMostSlides = 4;
// Past this many, strides lengthen. Walls still stop them, but the floor is felt less often.
constexpr double kMostStrides = 64;

Vec3 flat(const Vec3& vector) {
  return {vector.x, 0, vector.z};
}

// `way`, less what leads into a wall. A wall that leans is taken as upright.
Vec3 along_wall(const Vec3& way, const Vec3& normal) {
  const Vec3 out = flat(normal);
  const double squared = glm::dot(out, out);
  return squared < kNegligible ? Vec3(0)
                               : way - (out * (std::min(glm::dot(way, out), 0.0) / squared));
}

bool is_over_level(const Vec3& point, const Scenery& scenery) {
  return scenery.level() &&
         scenery.level()->sweep(point, point - (kUp * kDeepestFloor), kProbeRadius);
}

}  // namespace

void Walker::configure(ParamReader& params) {
  solid_ = params.flag({
      .name = "body.solid",
      .fallback = true,
      .help = "Keeps to the level's floor, and slides along walls and obstacles.",
  });
  radius_ = params.number({
      .name = "body.radius",
      .unit = Unit::Length,
      .fallback = 0.3,
      .range = {0.05, 100},
      .usual = {0.1, 2},
      .help = "How far it keeps from walls.",
  });
  const Metres height = params.number({
      .name = "body.height",
      .unit = Unit::Length,
      .fallback = 1.8,
      .range = {0.1, 100},
      .usual = {0.5, 3},
      .help = "The headroom that it needs.",
  });
  step_ = params.number({
      .name = "body.max_step",
      .unit = Unit::Length,
      .fallback = 0.4,
      .range = {0, 100},
      .usual = {0, 1},
      .help = "The highest step that it climbs.",
  });
  const Radians slope = params.number({
      .name = "body.max_slope",
      .unit = Unit::Angle,
      .fallback = 50,
      .range = {0, 70},
      .usual = {20, 60},
      .help = "The steepest slope that it climbs.",
  });
  least_upness_ = exact::sin_cos(slope).cos - kNegligible;
  lowest_ = std::max(step_ + radius_, radius_ / least_upness_);
  highest_ = std::max(lowest_, height - radius_);
  spheres_ =
      std::min(1 + static_cast<int>(std::ceil((highest_ - lowest_) / radius_)), kMostSpheres);
}

Vec3 Walker::sphere_at(const Vec3& feet, int number) const {
  return feet + (kUp * (lowest_ + ((highest_ - lowest_) * number / std::max(spheres_ - 1, 1))));
}

std::optional<Walker::Ground> Walker::ground_under(const Vec3& feet, const Solids& solids) const {
  const Vec3 top = sphere_at(feet, 0);
  const std::optional<Hit> probe = solids.sweep(top, top - (kUp * kDeepestFloor), kProbeRadius);
  if (!probe) {
    return std::nullopt;
  }
  // A ray then gives the exact height, and a face's normal where the probe may have met an edge.
  const Metres drop = (probe->fraction * kDeepestFloor) + kProbeRadius;
  const Metres reach = drop + step_ + (2 * kProbeRadius);
  const std::optional<Hit> ray = solids.sweep(top, top - (kUp * reach), 0);
  const bool agrees = ray && ray->fraction * reach <= drop + (2 * kProbeRadius);
  return Ground{top.y - (agrees ? ray->fraction * reach : drop), ray ? ray->normal : kUp};
}

std::optional<Hit> Walker::first_hit(const Vec3& feet, const Vec3& way,
                                     const Solids& solids) const {
  std::optional<Hit> first;
  for (int number = 0; number < spheres_; ++number) {
    const Vec3 centre = sphere_at(feet, number);
    const std::optional<Hit> hit = solids.sweep(centre, centre + way, radius_);
    first = hit && (!first || hit->fraction < first->fraction) ? hit : first;
  }
  return first;
}

// The way out of whatever the body is deepest in, such as an obstacle that has moved into it.
Vec3 Walker::overlap_at(const Vec3& feet, const Solids& solids) const {
  Vec3 way_out{};
  for (int number = 0; number < spheres_; ++number) {
    if (const auto contact = solids.nearest(sphere_at(feet, number), radius_ - kNegligible)) {
      const Vec3 push = flat(contact->normal) * (radius_ - contact->distance);
      way_out = glm::dot(push, push) > glm::dot(way_out, way_out) ? push : way_out;
    }
  }
  return way_out;
}

Vec3 Walker::slide(Vec3 feet, Vec3 way, const Solids& solids) {
  const Vec3 wanted = way;
  // Turning back against what was wanted would make it shake in a corner.
  for (int slides = 0; slides < kMostSlides && glm::dot(way, wanted) > 0; ++slides) {
    const std::optional<Hit> hit = first_hit(feet, way, solids);
    if (!hit) {
      return feet + way;
    }
    hindered_ = true;
    feet += way * hit->fraction;
    way = along_wall(way * (1 - hit->fraction), hit->normal);
  }
  return feet;
}

std::optional<Vec3> Walker::settle(Vec3 feet, Metres own_height, const Solids& solids,
                                   Vec3& slope) {
  std::optional<Ground> ground = ground_under(feet, solids);
  if (!grounded_ && (!ground || ground->height < own_height)) {
    ground = Ground{own_height};
  }
  if (!ground) {
    return std::nullopt;
  }
  const Metres rise = ground->height - feet.y;
  const bool is_steep = ground->normal.y < least_upness_;
  if (rise > kNegligible) {
    if (is_steep && ground->height > firm_height_ + step_) {
      slope = ground->normal;
      return std::nullopt;
    }
    const Vec3 head = sphere_at(feet, spheres_ - 1);
    if (solids.sweep(head, head + (kUp * rise), radius_ - kProbeRadius)) {
      return std::nullopt;
    }
  }
  // It follows the floor down a step or a slope. From any higher, it falls.
  if (!grounded_ || rise >= 0 || (fall_speed_ == 0 && -rise <= lowest_)) {
    feet.y = ground->height;
    firm_height_ = is_steep ? std::min(firm_height_, feet.y) : feet.y;
  }
  return feet;
}

// `own_height` is where the mover would have it, which counts only where there is no level.
Vec3 Walker::stride(const Vec3& from, const Vec3& way, Metres own_height, const Solids& solids) {
  Vec3 slope{};
  std::optional<Vec3> to = settle(slide(from, way, solids), own_height, solids, slope);
  hindered_ = hindered_ || !to;
  if (!to && slope != Vec3(0)) {
    to = settle(slide(from, along_wall(way, slope), solids), own_height, solids, slope);
  }
  return to.value_or(from);
}

Vec3 Walker::fall(Vec3 feet, Seconds dt, const Terrain& terrain) {
  const std::optional<Ground> ground = ground_under(feet, terrain.solids);
  grounded_ = ground && (grounded_ || is_over_level(sphere_at(feet, 0), terrain.scenery));
  const Metres drop = (fall_speed_ + (kGravity * dt / 2)) * dt;
  if (ground && grounded_ && feet.y - drop > ground->height) {
    fall_speed_ += kGravity * dt;
    feet.y -= drop;
    firm_height_ = std::min(firm_height_, feet.y);
    return feet;
  }
  fall_speed_ = 0;
  feet.y = ground && grounded_ ? std::min(feet.y, ground->height) : feet.y;
  return feet;
}

Vec3 Walker::place(const Vec3& point, const Terrain& terrain) {
  const Scenery& scenery = terrain.scenery;
  level_ = scenery.level_id();
  grounded_ = hindered_ = false;
  fall_speed_ = 0;
  Vec3 feet = point;
  if (solid_ && scenery.level()) {
    if (const Vec3 top = sphere_at(feet, 0); !is_over_level(top, scenery)) {
      const std::optional<Hit> above = scenery.level()->sweep(top, top + (kUp * kDeepestFloor), 0);
      feet.y = above ? top.y + (above->fraction * kDeepestFloor) : feet.y;
    }
    const std::optional<Ground> ground = ground_under(feet, terrain.solids);
    grounded_ = ground && is_over_level(sphere_at(feet, 0), scenery);
    feet.y = ground && grounded_ ? ground->height : feet.y;
  }
  firm_height_ = feet.y;
  return feet;
}

Vec3 Walker::walk(const Vec3& from, const Vec3& wanted, Seconds dt, const Terrain& terrain) {
  if (!solid_ || terrain.scenery.empty()) {
    grounded_ = hindered_ = false;
    level_ = 0;
    return wanted;
  }
  Vec3 feet = terrain.scenery.level_id() == level_ ? from : place(from, terrain);
  hindered_ = false;
  if (const Vec3 way_out = overlap_at(feet, terrain.solids); way_out != Vec3(0)) {
    feet = stride(feet, way_out, wanted.y, terrain.solids);
    hindered_ = true;
  }
  const Vec3 way = flat(wanted - from);
  const double strides = std::clamp(std::ceil(glm::length(way) / radius_), 1.0, kMostStrides);
  for (int done = 0; done < strides; ++done) {
    feet = stride(feet, way / strides, wanted.y, terrain.solids);
  }
  return fall(feet, dt, terrain);
}

}  // namespace camrig
