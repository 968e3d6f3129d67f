#pragma once

#include <string_view>
#include <vector>

#include "camera/camera.h"
#include "camera/parts/picture.h"
#include "room/room.h"

namespace camrig {

// A point that a camera is meant to show.
struct PointOfInterest {
  Vec3 position{};
  std::string_view target;  // That it lies on.
};

// What one camera can see, at the pose that it has just filmed.
class Sight {
 public:
  // All three must outlive it.
  Sight(const Room& room, const Camera& camera, const Pose& pose);

  // The subject's, or that of each member of a group. None for a camera that has no target or
  // looks out from it.
  [[nodiscard]] std::vector<PointOfInterest> points_of_interest() const;

  // What stands in the camera's way, which its subject's own obstacles never do.
  [[nodiscard]] Solids solids() const { return solids_around(camera_->subject_name()); }

  [[nodiscard]] bool in_frame(const Vec3& point) const;
  [[nodiscard]] bool hidden(const PointOfInterest& point) const;

  // Whether a figure that stands at the target is in frame, in sight, and large enough to read. A
  // target that went at most `grace` ago counts where it last was.
  [[nodiscard]] bool shows(std::string_view target, Seconds grace) const;

 private:
  [[nodiscard]] std::vector<PointOfInterest> members() const;
  [[nodiscard]] Solids solids_around(std::string_view target) const;
  [[nodiscard]] Vec3 in_view_space(const Vec3& point) const;

  const Room* room_;
  const Camera* camera_;
  const Camera* on_air_;  // The source that a director shows, or else `camera_`.
  const Pose* pose_;
  Picture picture_;
};

}  // namespace camrig
