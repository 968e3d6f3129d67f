#pragma once

#include <array>
#include <optional>
#include <vector>

#include "camera/pose.h"
#include "world/mesh.h"

namespace camrig::test {

// Brute force over triangles. It shares no code with the program's own queries.
class Geometry {
 public:
  explicit Geometry(const Mesh& mesh);

  // Only the triangles whose boxes come within `margin` of the box round these points.
  [[nodiscard]] Geometry around(const std::vector<Vec3>& points, Metres margin) const;

  // To the nearest triangle, but at most `most`.
  [[nodiscard]] Metres distance(const Vec3& point, Metres most) const;

  // The share of the way at which a line first meets a triangle.
  [[nodiscard]] std::optional<double> crossing(const Vec3& from, const Vec3& to) const;

  // The least distance of a camera and its near plane's corners, but at most `most`. It is 0 if a
  // corner is on the other side of a triangle.
  [[nodiscard]] Metres clearance(const Pose& pose, Metres near, double aspect, Metres most) const;

 private:
  struct Face {
    std::array<Vec3, 3> corners;
    Vec3 low;
    Vec3 high;

    [[nodiscard]] bool is_outside(const Vec3& least, const Vec3& most) const {
      return low.x > most.x || high.x < least.x || low.z > most.z || high.z < least.z ||
             low.y > most.y || high.y < least.y;
    }
  };

  Geometry() = default;

  std::vector<Face> faces_;
};

}  // namespace camrig::test
