#include "client/bridge.h"

#include <cmath>

#include "client/algebra.h"
#include "client/blend.h"

namespace camrig::client {
namespace {

// More than taking up a delay changes `rate` by. A playhead that changes speed turns a corner.
constexpr double kCornerRate = 0.15;
// A cubic goes only forwards if neither tangent is more than 3 chords (Fritsch and Carlson).
constexpr double kHalfLongestTangent = 1.5;

// The nearest tangent in the ball that reaches from nothing to the longest.
Vec3 bounded(const Vec3& tangent, const Vec3& chord) {
  const Vec3 centre = scaled(chord, kHalfLongestTangent);
  const double radius = length(centre);
  const double apart = distance(tangent, centre);
  return apart > radius ? mix(centre, tangent, radius / apart) : tangent;
}

// The way gone, on the cubic through each end and the place one tick before it.
Vec3 along(const Vec3& chord, const Vec3* at_start, const Vec3& at_end, const Gap& gap,
           double fraction) {
  const double tick = 1 / gap.ticks;
  // The path is `chord * f + bulge * f * (1 - f)`. These are the bulges at those two places.
  const Vec3 late = scaled(moved(chord, at_end, -gap.seconds), 1 / (1 - tick));
  const Vec3 early =
      at_start != nullptr ? scaled(moved(chord, *at_start, -gap.seconds), -1 / (1 + tick)) : late;
  const Vec3 leaving = bounded(moved(chord, mix(early, late, tick), 1), chord);
  const Vec3 arriving = bounded(moved(chord, mix(early, late, 1 + tick), -1), chord);
  const double rest = 1 - fraction;
  const Vec3 way = scaled(chord, fraction * fraction * (1 + (2 * rest)));
  return moved(moved(way, leaving, fraction * rest * rest), arriving, -fraction * fraction * rest);
}

Vec3 in_view(const Pose& pose, const Vec3& point) {
  return rotated(inverse(pose.orientation), moved(point, pose.position, -1));
}

// Targets have no velocity. Each goes straight in the world or in the picture: where it moves less.
void carry_targets(Pose& pose, const Pose& from, const Pose& to, double fraction) {
  for (std::size_t index = 0; index < from.targets.size(); ++index) {
    const TargetPose& start = from.targets[index];
    const TargetPose* const end = counterpart(start, to);
    if (end == nullptr) {
      continue;
    }
    const Vec3 first = in_view(from, start.position);
    const Vec3 last = in_view(to, end->position);
    if (distance(first, last) < distance(start.position, end->position)) {
      const Vec3 ahead = rotated(pose.orientation, mix(first, last, fraction));
      pose.targets[index].position = moved(pose.position, ahead, 1);
    }
  }
}

}  // namespace

void bridge(Pose& pose, const Pose& from, const Pose& to, const Gap& gap, double fraction) {
  if (gap.ticks < 2 || std::abs(to.rate - from.rate) >= kCornerRate) {
    return;
  }
  // At a cut the velocities are zero, whatever the camera is doing.
  const bool known =
      !gap.opens_shot || length(from.velocity) > 0 || length(from.angular_velocity) > 0;
  const Vec3 step = along(moved(to.position, from.position, -1), known ? &from.velocity : nullptr,
                          to.velocity, gap, fraction);
  const Vec3 turn =
      along(turn_between(from.orientation, to.orientation),
            known ? &from.angular_velocity : nullptr, to.angular_velocity, gap, fraction);
  pose.position = moved(from.position, step, 1);
  pose.orientation = turned(from.orientation, turn, 1);
  carry_targets(pose, from, to, fraction);
}

}  // namespace camrig::client
