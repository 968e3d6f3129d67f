#include "replay/explain/stance.h"

#include <algorithm>

#include "camera/lens.h"
#include "math/rotation.h"

namespace camrig {
namespace {

// For a camera with no point of interest. From close to one, it is the background that is watched.
constexpr Metres kUsualDepth = 10;
constexpr Metres kLeastDepth = 2;

Quat turn_from(const Quat& from, const Quat& to) {
  return from == to || from == -to ? kUnrotated : same_sign(to * glm::conjugate(from), kUnrotated);
}

}  // namespace

Stance difference(const Stance& from, const Stance& to) {
  return {to.position - from.position, turn_from(from.orientation, to.orientation),
          to.fov_degrees - from.fov_degrees};
}

Radians angle_of(const Quat& rotation) {
  return glm::length(to_rotation_vector(rotation));
}

Motion Motion::between(const Stance& from, const Stance& to) {
  const bool zooms = from.fov_degrees != to.fov_degrees && from.fov_degrees * to.fov_degrees > 0;
  return {to.position - from.position,
          to_rotation_vector(turn_from(from.orientation, to.orientation)),
          zooms ? exact::log(half_height(to.fov_degrees) / half_height(from.fov_degrees)) : 0};
}

PictureScale::PictureScale(Degrees fov, Metres distance)
    : height_(2 * half_height(fov)),
      distance_(distance > 0 ? std::max(distance, kLeastDepth) : kUsualDepth) {}

// A zoom is measured at the picture's top edge, half its height from the middle.
double PictureScale::dot(const Motion& one, const Motion& other) const {
  const double angles =
      glm::dot(one.turn, other.turn) + (glm::dot(one.move, other.move) / (distance_ * distance_));
  return (angles / (height_ * height_)) + (one.zoom * other.zoom / 4);
}

}  // namespace camrig
