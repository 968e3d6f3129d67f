#include "client/bridge.h"

#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "client/algebra.h"
#include "client/blend.h"

namespace camrig::client {
namespace {

// More than taking up a delay changes `rate` by. A playhead that changes speed turns a corner.
constexpr double kCornerRate = 0.15;
// A cubic goes only forwards if neither tangent is more than 3 chords (Fritsch and Carlson).
constexpr double kHalfLongestTangent = 1.5;

// The nearest tangent in the ball that reaches from nothing to the longest.
glm::dvec3 bounded(const glm::dvec3& tangent, const glm::dvec3& chord) {
  const glm::dvec3 centre = chord * kHalfLongestTangent;
  const double radius = glm::length(centre);
  const double apart = glm::distance(tangent, centre);
  return apart > radius ? glm::mix(centre, tangent, radius / apart) : tangent;
}

// The way gone, on the cubic through each end and the place one tick before it. `at_start` and
// `at_end` are velocities.
glm::dvec3 along(const glm::dvec3& chord, const Vec3* at_start, const Vec3& at_end, const Gap& gap,
                 double fraction) {
  const double tick = 1 / gap.ticks;
  // The path is `chord * f + bulge * f * (1 - f)`. These are the bulges at those two places.
  const glm::dvec3 late = (chord - (to_glm(at_end) * gap.seconds)) / (1 - tick);
  const glm::dvec3 early =
      at_start != nullptr ? ((to_glm(*at_start) * gap.seconds) - chord) / (1 + tick) : late;
  const glm::dvec3 leaving = bounded(chord + glm::mix(early, late, tick), chord);
  const glm::dvec3 arriving = bounded(chord - glm::mix(early, late, 1 + tick), chord);
  const double rest = 1 - fraction;
  return (chord * (fraction * fraction * (1 + (2 * rest)))) + (leaving * (fraction * rest * rest)) -
         (arriving * (fraction * fraction * rest));
}

glm::dvec3 in_view(const Pose& pose, const Vec3& point) {
  return glm::conjugate(to_glm(pose.orientation)) * (to_glm(point) - to_glm(pose.position));
}

// Targets have no velocity. Each goes straight in the world or in the picture: where it moves less.
void carry_targets(Pose& pose, const Pose& from, const Pose& to, double fraction) {
  for (std::size_t index = 0; index < from.targets.size(); ++index) {
    const TargetPose& start = from.targets[index];
    const TargetPose* const end = counterpart(start, to);
    if (end == nullptr) {
      continue;
    }
    const glm::dvec3 first = in_view(from, start.position);
    const glm::dvec3 last = in_view(to, end->position);
    if (glm::distance(first, last) < glm::distance(to_glm(start.position), to_glm(end->position))) {
      const glm::dvec3 ahead = to_glm(pose.orientation) * glm::mix(first, last, fraction);
      pose.targets[index].position = from_glm(to_glm(pose.position) + ahead);
    }
  }
}

}  // namespace

void bridge(Pose& pose, const Pose& from, const Pose& to, const Gap& gap, double fraction) {
  if (gap.ticks < 2 || std::abs(to.rate - from.rate) >= kCornerRate) {
    return;
  }
  // At a cut the velocities are zero, whatever the camera is doing.
  const bool known = !gap.opens_shot || from.velocity != Vec3() || from.angular_velocity != Vec3();
  const glm::dvec3 step = along(to_glm(to.position) - to_glm(from.position),
                                known ? &from.velocity : nullptr, to.velocity, gap, fraction);
  const glm::dvec3 turn =
      along(turn_between(from.orientation, to.orientation),
            known ? &from.angular_velocity : nullptr, to.angular_velocity, gap, fraction);
  pose.position = from_glm(to_glm(from.position) + step);
  pose.orientation = turned(from.orientation, turn);
  carry_targets(pose, from, to, fraction);
}

}  // namespace camrig::client
