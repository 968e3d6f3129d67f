#include "wire/frame_parts.h"

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig {
namespace {

// Packs poses into frames that each fit a datagram, without yet knowing how many there will be.
class PartPacker {
 public:
  void add(const v1::Pose& pose) {
    v1::Pose bare = pose;
    bare.clear_targets();
    bare.clear_obstacles();
    const std::size_t bare_bytes = cost(bare);
    // A pose that fits a part of its own is never split.
    make_room(cost(pose) <= kRoom ? cost(pose) : kRoom);
    v1::Pose* open = open_pose(bare, bare_bytes);
    const auto pose_with_room = [&](const google::protobuf::MessageLite& item) {
      if (make_room(cost(item))) {
        open = open_pose(bare, bare_bytes);
      }
      used_ += cost(item);
      return open;
    };
    for (const v1::TargetPose& target : pose.targets()) {
      *pose_with_room(target)->add_targets() = target;
    }
    for (const v1::Obstacle& obstacle : pose.obstacles()) {
      *pose_with_room(obstacle)->add_obstacles() = obstacle;
    }
  }

  std::vector<v1::ServerMessage>& parts() { return parts_; }

 private:
  // The envelope, the tick and the part numbers take at most this much.
  static constexpr std::size_t kRoom = limits::kDatagramBytes - 32;

  // With its field's tag and length.
  static std::size_t cost(const google::protobuf::MessageLite& item) {
    return item.ByteSizeLong() + 4;
  }

  // Returns whether it had to start a new part.
  bool make_room(std::size_t bytes) {
    if (!parts_.empty() && used_ + bytes <= kRoom) {
      return false;
    }
    parts_.emplace_back();
    used_ = 0;
    return true;
  }

  v1::Pose* open_pose(const v1::Pose& bare, std::size_t bytes) {
    v1::Pose* pose = parts_.back().mutable_frame()->add_poses();
    *pose = bare;
    used_ += bytes;
    return pose;
  }

  std::vector<v1::ServerMessage> parts_;
  std::size_t used_ = 0;
};

}  // namespace

std::vector<std::string> to_datagrams(const v1::Frame& frame) {
  PartPacker packer;
  for (const v1::Pose& pose : frame.poses()) {
    packer.add(pose);
  }
  const auto count = static_cast<std::uint32_t>(packer.parts().size());
  std::vector<std::string> datagrams;
  for (v1::ServerMessage& message : packer.parts()) {
    v1::Frame& part = *message.mutable_frame();
    part.set_tick(frame.tick());
    if (count > 1) {
      part.set_part(static_cast<std::uint32_t>(datagrams.size()));
      part.set_parts(count);
    }
    datagrams.push_back(message.SerializeAsString());
  }
  return datagrams;
}

}  // namespace camrig
