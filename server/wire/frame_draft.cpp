#include "wire/frame_draft.h"

#include "camrig/v1/camrig.pb.h"
#include "wire/poses.h"

namespace camrig {

FrameDraft::FrameDraft() : frame_(std::make_unique<v1::Frame>()) {}

FrameDraft::~FrameDraft() = default;

void FrameDraft::begin(Tick tick) {
  while (!frame_->poses().empty()) {
    remove_last();
  }
  frame_->set_tick(tick);
}

v1::Pose& FrameDraft::add(const std::string& camera, const Pose& pose, Frame axes) {
  v1::Pose& out = *frame_->add_poses();
  if (pose.direction && !spare_directions_.empty()) {
    out.set_allocated_direction(spare_directions_.back().release());
    spare_directions_.pop_back();
  }
  write_pose(camera, pose, axes, out);
  return out;
}

void FrameDraft::remove_last() {
  if (v1::Pose& last = *frame_->mutable_poses()->rbegin(); last.has_direction()) {
    spare_directions_.emplace_back(last.release_direction());
  }
  frame_->mutable_poses()->RemoveLast();
}

}  // namespace camrig
