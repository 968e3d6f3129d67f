#pragma once

#include "math/types.h"

namespace camrig {

// Where a camera stands and how it looks, or else what one contributor adds to that. Positions and
// fields of view add, and orientations multiply on the left.
struct Stance {
  Vec3 position{};
  Quat orientation = kUnrotated;
  Degrees fov_degrees = 0;

  bool operator==(const Stance&) const = default;
};

// Of a `Shot` or a `Pose`.
template <typename View>
Stance stance_of(const View& view) {
  return {view.position, view.orientation, view.fov_degrees};
}

// What must be added to `from` to give `to`.
Stance difference(const Stance& from, const Stance& to);

Radians angle_of(const Quat& rotation);

// A small step of a camera, in a form that adds up.
struct Motion {
  Vec3 move{};
  Vec3 turn{};      // A rotation vector.
  double zoom = 0;  // In the logarithm of the picture's height.

  static Motion between(const Stance& from, const Stance& to);

  Motion operator-(const Motion& other) const {
    return {move - other.move, turn - other.turn, zoom - other.zoom};
  }
};

// Measures motions by how far they shift the picture, in picture heights.
class PictureScale {
 public:
  // `distance` is that of the point of interest, or 0 if there is none.
  PictureScale(Degrees fov, Metres distance);

  [[nodiscard]] double dot(const Motion& one, const Motion& other) const;

 private:
  double height_;  // Of the picture, one metre away.
  Metres distance_;
};

}  // namespace camrig
