#include "bridges/relay/bulletin.h"

#include "service/spectators/withholding.h"
#include "wire/numbers.h"
#include "wire/poses.h"
#include "wire/scenery.h"
#include "world/level.h"

namespace camrig {
namespace {

// With the longest names, this many cameras or targets still fit the 1 MiB that NATS carries.
constexpr std::size_t kNamesInMessage = 2048;
// About what a camera's terms, a target or an obstacle take in memory.
constexpr std::size_t kListedBytes = 200;

}  // namespace

Bulletin::Bulletin(const ServedRoom& room, Tick tick, std::uint64_t origin,
                   const WantsSights& wants_sights)
    : room_(room.name()), tick_(tick), origin_(origin) {
  const ShowView& show = room.public_view();
  poses_.reserve(show.camera_count());
  show.visit_poses([&](const std::string& camera, const Pose& pose) {
    poses_.emplace_back(camera, pose);
    bytes_ += sizeof poses_.back() + camera.size();
    if (wants_sights && wants_sights(camera)) {
      add_sights(show, camera, pose);
    }
  });
}

// Past the limits a pose goes without, as it does on the origin.
void Bulletin::add_sights(const ShowView& show, const std::string& camera, const Pose& pose) {
  v1::PublishedPose& published = sights_.emplace_back();
  published.set_origin(origin_);
  published.set_tick(tick_);
  v1::Pose& out = *published.mutable_pose();
  out.set_camera(camera);
  out.set_time(pose.time);
  bytes_ += sizeof published + sizeof out;
  const std::size_t things = show.things_to_see();
  if (things <= kNamesInMessage && things_ + things <= limits::kTargetsPerFrame &&
      show.write_sights(Frame(), out)) {
    things_ += things;
    bytes_ += things * kListedBytes;
  }
}

void Bulletin::add_notice(const ServedRoom& room, const std::string& alias) {
  const ShowView& show = room.public_view();
  v1::RoomNotice& notice = notices_.emplace_back();
  notice.set_origin(origin_);
  notice.set_room(room_);
  notice.set_alias(alias);
  notice.set_tick_rate(room.world().settings().tick_rate);
  notice.set_tick(tick_);
  notice.set_spectator_delay(room.spectator_delay());
  notice.set_things(static_cast<std::uint32_t>(show.things_to_see()));
  if (const Level* level = show.world().scenery().level().get()) {
    notice.set_level(level->id());
    notice.set_level_parts(part_count(level->mesh()));
  }
  add_terms(room);
}

void Bulletin::add_terms(const ServedRoom& room) {
  const v1::RoomNotice blank = notices_.front();
  std::uint32_t count = 0;
  const auto add = [&](const std::string& name) {
    if (count > 0 && count % kNamesInMessage == 0) {
      notices_.emplace_back(blank).set_first_camera(count);
    }
    ++count;
    bytes_ += kListedBytes;
    v1::CameraTerms* terms = notices_.back().add_cameras();
    terms->set_name(name);
    return terms;
  };
  const Cameras& cameras = room.world().cameras();
  for (const std::unique_ptr<Camera>& camera : cameras.all()) {
    v1::CameraTerms& terms = *add(camera->name());
    terms.set_withheld(!room.public_view().check_not_withheld(camera->name()));
    if (const std::optional<Seconds> delay = delay_set_for(*camera)) {
      terms.set_delay(*delay);
    }
  }
  // A log that is played has cameras that its world does not.
  for (const auto& [name, pose] : poses_) {
    if (cameras.find(name) == nullptr) {
      add(name);
    }
  }
  for (v1::RoomNotice& notice : notices_) {
    notice.set_camera_count(count);
  }
}

void Bulletin::send(const Subjects& subjects, const Bus::Send& send) const {
  const std::string room = Subjects::token(room_);
  for (const v1::RoomNotice& notice : notices_) {
    send(subjects.of(BusTopic::Notices, room), notice.SerializeAsString());
  }
  v1::PublishedPose published;
  published.set_origin(origin_);
  published.set_tick(tick_);
  for (const auto& [camera, pose] : poses_) {
    write_pose(camera, pose, Frame(), *published.mutable_pose());
    set_numbers(*published.mutable_spin(), pose.angular_velocity);
    send(subjects.of(BusTopic::Poses, room, Subjects::token(camera)),
         published.SerializeAsString());
  }
  for (const v1::PublishedPose& sights : sights_) {
    send(subjects.of(BusTopic::Sights, room, Subjects::token(sights.pose().camera())),
         sights.SerializeAsString());
  }
  v1::TickEnd end;
  end.set_origin(origin_);
  end.set_tick(tick_);
  send(subjects.of(BusTopic::Ticks, room), end.SerializeAsString());
}

}  // namespace camrig
