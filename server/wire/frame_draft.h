#pragma once

#include <memory>
#include <string>
#include <vector>

#include "camera/pose.h"
#include "math/frame.h"
#include "room/room.h"

namespace camrig::v1 {
class Direction;
class Frame;
class Pose;
}  // namespace camrig::v1

namespace camrig {

// One frame after another, in the same memory.
class FrameDraft {
 public:
  FrameDraft();
  FrameDraft(const FrameDraft&) = delete;
  FrameDraft& operator=(const FrameDraft&) = delete;
  ~FrameDraft();

  // Leaves it with no poses.
  void begin(Tick tick);
  v1::Pose& add(const std::string& camera, const Pose& pose, Frame axes);
  void remove_last();

  [[nodiscard]] const v1::Frame& frame() const { return *frame_; }

 private:
  std::unique_ptr<v1::Frame> frame_;
  // Protobuf keeps the memory of a cleared pose's text and lists, but frees its direction.
  std::vector<std::unique_ptr<v1::Direction>> spare_directions_;
};

}  // namespace camrig
