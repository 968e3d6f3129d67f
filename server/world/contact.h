#pragma once

#include <algorithm>
#include <optional>

#include "math/types.h"

namespace camrig {

// The point of a surface that is closest to another point.
struct Contact {
  Vec3 point{};
  Vec3 normal{};        // Of unit length, out of the surface.
  Metres distance = 0;  // Negative inside an obstacle.
};

// Where a moving sphere first touches a surface.
struct Hit {
  double fraction = 0;  // Of its way.
  Vec3 normal{};        // Of unit length, from the surface to the sphere's centre.
};

// A line of sight may end on a surface, such as the floor under a target's feet. What lies this
// close to either end does not block it.
inline constexpr Metres kSightMargin = 1e-6;

// Sweeps a sphere from the origin along `way`, up to the fraction `most`, against a convex shape.
// `contact_at(point)` gives the shape's contact with a point.
//
// The distance to a convex shape is convex along a line, so Newton's method closes on the first
// touch from outside and cannot step past it.
template <typename ContactAt>
std::optional<Hit> sweep_convex(const ContactAt& contact_at, const Vec3& way, Metres radius,
                                double most) {
  constexpr Metres kSettled = 1e-11;
  constexpr Metres kGraze = 1e-9;
  constexpr int kMostSteps = 64;

  double fraction = 0;
  Contact contact = contact_at(Vec3(0));
  const auto close_to = [&](Metres distance, double until) {
    for (int step = 0; step < kMostSteps && contact.distance > distance + kSettled; ++step) {
      const double closing = -glm::dot(contact.normal, way);
      if (closing <= 0) {
        return false;
      }
      fraction += (contact.distance - distance) / closing;
      if (fraction > until) {
        return false;
      }
      contact = contact_at(way * fraction);
    }
    return true;
  };

  if (!close_to(radius, most)) {
    return std::nullopt;
  }
  const Hit hit{fraction, contact.normal};
  // A touch counts only if the sphere would go on in. One that slides along a wall passes its
  // seams.
  const bool sinks = close_to(std::min(contact.distance, radius) - kGraze, 1);
  return sinks ? std::optional(hit) : std::nullopt;
}

}  // namespace camrig
