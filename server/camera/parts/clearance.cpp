#include "camera/parts/clearance.h"

#include <algorithm>

namespace camrig {
namespace {

// Kept between a sphere and what it slides on, so that rounding does not catch it there.
constexpr Metres kSkin = 1e-6;

bool fits(const Clearing& clearing, Metres radius) {
  return clearing.room >= radius;
}

// What is left of `way` beside a surface, and beside the one met before it.
Vec3 deflected(const Vec3& way, const Vec3& normal, const Vec3& earlier_normal) {
  const Vec3 along = way - (normal * std::min(glm::dot(way, normal), 0.0));
  if (glm::dot(along, earlier_normal) >= 0) {
    return along;
  }
  constexpr double kParallel = 1e-12;
  const Vec3 crease = glm::cross(normal, earlier_normal);
  const double squared = glm::dot(crease, crease);
  return squared > kParallel ? crease * (glm::dot(way, crease) / squared) : Vec3(0);
}

}  // namespace

Clearing pushed_clear(const Solids& solids, const Vec3& point, Metres radius) {
  constexpr int kMostPushes = 10;
  constexpr Metres kLeastRadius = 1e-5;
  Vec3 at = point;
  for (int push = 0;; ++push) {
    const std::optional<Contact> contact = solids.nearest(at, radius - (2 * kSkin));
    if (!contact || push == kMostPushes) {
      return {at, contact ? contact->distance : radius};
    }
    // Another surface becomes the nearest half way to where it is as close as this one is now.
    const Vec3 way = contact->normal * (radius - contact->distance + kSkin);
    const std::optional<Hit> hit =
        solids.sweep(at, at + way, std::max(contact->distance, kLeastRadius));
    if (!hit) {
      at += way;
    } else if (const Vec3 both = contact->normal + hit->normal; glm::dot(both, both) > kSkin) {
      // In a wedge, the way out is between the two.
      at += way * (hit->fraction / 2);
      const Vec3 out = glm::normalize(both) * glm::length(way);
      const Metres gap = std::max(contact->distance, kLeastRadius);
      at += out * solids.sweep(at, at + out, gap).value_or(Hit{1}).fraction;
    } else {
      return {at + (way * (hit->fraction / 2)), contact->distance};
    }
  }
}

Vec3 clear_spot_near(const Solids& solids, const Vec3& point, Metres radius) {
  const Clearing here = pushed_clear(solids, point, radius);
  for (const double radii : {1.5, 3.0, 6.0}) {
    for (const Vec3& side : {kUp, kRight, -kRight, kForward, -kForward, -kUp}) {
      const Clearing there =
          fits(here, radius) ? here : pushed_clear(solids, point + (side * radii * radius), radius);
      if (fits(there, radius)) {
        return there.point;
      }
    }
  }
  return here.point;
}

Clearing slide(const Solids& solids, const Vec3& from, const Vec3& to, Metres radius) {
  constexpr int kMostLegs = 4;
  Vec3 at = from;
  Vec3 goal = to;
  Vec3 earlier_normal{};
  std::optional<Vec3> first_touch;
  for (int leg = 0; leg < kMostLegs && at != goal; ++leg) {
    const std::optional<Hit> hit = solids.sweep(at, goal, radius);
    if (!hit) {
      at = goal;
      break;
    }
    at += (goal - at) * hit->fraction;
    first_touch = first_touch.value_or(at);
    goal = at + deflected(goal - at, hit->normal, earlier_normal) + (hit->normal * kSkin);
    earlier_normal = hit->normal;
  }
  const Clearing end = pushed_clear(solids, at, radius);
  if (!first_touch && end.point == to) {
    return end;
  }
  // Clients draw a straight line between two poses, so a slide must not go right round a corner.
  if (!solids.blocked(from, end.point)) {
    return end;
  }
  // Only an obstacle that has moved onto the sphere leaves it no clear place to stop at.
  return pushed_clear(solids, first_touch.value_or(at), radius);
}

}  // namespace camrig
