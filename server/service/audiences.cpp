#include "service/audiences.h"

#include <algorithm>

#include "camrig/v1/camrig.pb.h"
#include "wire/codec.h"
#include "wire/poses.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

// Returns the number of datagrams sent.
std::size_t send_as_datagrams(const v1::Frame& frame, const std::vector<const Session*>& members,
                              DatagramSender& udp) {
  std::size_t sent = 0;
  for (const std::string& datagram : to_datagrams(frame)) {
    for (const Session* member : members) {
      if (const std::optional<UdpPath>& path = member->udp.path()) {
        udp.send(*path, datagram);
        ++sent;
      }
    }
  }
  return sent;
}

}  // namespace

std::size_t things_to_see(const Room& room) {
  return room.targets().tracks().all().size() + room.scenery().obstacles().all().size();
}

Audiences::Audiences() : message_(std::make_unique<v1::ServerMessage>()) {}

Audiences::~Audiences() = default;

void Audiences::subscribe(const Session& session, Subscription subscription) {
  unsubscribe(session);
  if (subscription.all || !subscription.cameras.empty()) {
    const auto group = groups_.try_emplace(std::move(subscription)).first;
    seats_[session.id] = {group, group->second.size()};
    group->second.push_back(&session);
  }
}

void Audiences::unsubscribe(const Session& session) {
  const auto seat = seats_.find(session.id);
  if (seat == seats_.end()) {
    return;
  }
  const auto [group, index] = seat->second;
  std::vector<const Session*>& members = group->second;
  members[index] = members.back();
  seats_.at(members.back()->id).index = index;
  members.pop_back();
  seats_.erase(seat);
  if (members.empty()) {
    groups_.erase(group);
  }
}

void Audiences::fill_frame(const Room& room, const Subscription& subscription) {
  v1::Frame& frame = *message_->mutable_frame();
  frame.Clear();
  frame.set_tick(room.tick());
  const auto add = [&](const std::string& name, const Pose* pose) {
    if (pose == nullptr) {
      return;
    }
    v1::Pose& out = *frame.add_poses();
    write_pose(name, *pose, subscription.frame, out);
    const std::size_t targets_so_far = frame.poses().size() * things_to_see(room);
    if (subscription.targets && targets_so_far <= limits::kTargetsPerFrame) {
      write_targets_seen(room.targets(), subscription.frame, out);
      write_obstacles_seen(room.scenery(), room.targets().tracks(), subscription.frame, out);
    }
  };
  if (subscription.all) {
    for (const auto& camera : room.cameras().all()) {
      const std::optional<Pose>& pose = camera->pose();
      add(camera->name(), pose ? &*pose : nullptr);
    }
  }
  for (const std::string& name : subscription.cameras) {
    add(name, room.cameras().pose_of(name));
  }
}

std::size_t Audiences::broadcast(const Room& room, bool next_is_due, DatagramSender& udp) {
  const auto is_busy = [](const Session* member) { return member->link.is_busy(); };
  std::size_t work = 0;
  for (const auto& [subscription, members] : groups_) {
    work += members.size();
    if (next_is_due && subscription.delivery != Delivery::Datagrams &&
        std::ranges::all_of(members, is_busy)) {
      continue;
    }
    fill_frame(room, subscription);
    for (const v1::Pose& pose : message_->frame().poses()) {
      work += 1 + static_cast<std::size_t>(pose.targets_size() + pose.obstacles_size());
    }
    if (message_->frame().poses().empty()) {
      continue;
    }
    if (subscription.delivery == Delivery::Datagrams) {
      work += send_as_datagrams(message_->frame(), members, udp);
      continue;
    }
    const Encoding encoding =
        subscription.delivery == Delivery::Json ? Encoding::Json : Encoding::Binary;
    const auto bytes = std::make_shared<const std::string>(encode(encoding, *message_));
    for (const Session* member : members) {
      member->link.send_frame(bytes);
    }
  }
  return work;
}

}  // namespace camrig
