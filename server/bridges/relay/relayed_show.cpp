#include "bridges/relay/relayed_show.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "service/reads.h"
#include "service/spectators/withholding.h"
#include "wire/poses.h"
#include "wire/scenery.h"

namespace camrig {
namespace {

template <typename Marks>
void drop_marks_before(Seconds from, Marks& marks) {
  marks.erase(marks.begin(),
              std::ranges::find_if(marks, [&](const auto& mark) { return mark.time() >= from; }));
}

// A relay asks only for whole pages, which its clients can share whatever they ask for.
void read_timeline_from(Inquiries& inquiries, std::uint64_t origin, const v1::Question& question,
                        Seconds from, Seconds now, const RemoteShow::Reply& reply) {
  inquiries.ask(origin, question, 0, now, [=, &inquiries](Result<v1::ServerMessage> page) {
    if (page && page->has_timeline()) {
      v1::Timeline& timeline = *page->mutable_timeline();
      const v1::GetTimeline& asked = question.read().get_timeline();
      if (timeline.has_more_from() && timeline.more_from() <= from &&
          (!asked.has_from() || timeline.more_from() > asked.from())) {
        v1::Question next = question;
        next.mutable_read()->mutable_get_timeline()->set_from(timeline.more_from());
        read_timeline_from(inquiries, origin, next, from, now, reply);
        return;
      }
      drop_marks_before(from, *timeline.mutable_cuts());
      drop_marks_before(from, *timeline.mutable_events());
    }
    reply(std::move(page));
  });
}

}  // namespace

Result<> check_notice(const v1::RoomNotice& notice) {
  // A log's cameras, and as many guests.
  constexpr std::size_t kMostCameras = 2 * limits::kCamerasPerRoom;
  CAMRIG_TRY(check_name("room", notice.room()));
  CAMRIG_TRY(notice.alias().empty() ? Result<>() : check_name("alias", notice.alias()));
  CAMRIG_TRY(check_settings({.tick_rate = notice.tick_rate()}));
  if (!(notice.spectator_delay() >= 0 && notice.spectator_delay() <= limits::kDelaySeconds)) {
    return invalid_field("spectator_delay", "is out of range");
  }
  if (notice.camera_count() > kMostCameras ||
      std::uint64_t{notice.first_camera()} + notice.cameras_size() > notice.camera_count()) {
    return invalid_field("camera_count", "is out of range");
  }
  for (const v1::CameraTerms& camera : notice.cameras()) {
    CAMRIG_TRY(check_name("camera", camera.name()));
  }
  return {};
}

RelayedShow::RelayedShow(Inquiries& inquiries, const v1::RoomNotice& notice)
    : inquiries_(inquiries), empty_world_(RoomSettings{.tick_rate = notice.tick_rate()}) {}

bool RelayedShow::is_continued_by(const v1::RoomNotice& notice) const {
  return notice.tick_rate() == world().settings().tick_rate &&
         notice.spectator_delay() == spectator_delay() && notice.tick() > tick_;
}

bool RelayedShow::take_notice(const v1::RoomNotice& notice) {
  const bool starts_over = notice.origin() != notice_.origin() || !is_continued_by(notice);
  if (starts_over) {
    empty_world_ = Room(RoomSettings{.tick_rate = notice.tick_rate()});
    tick_ = notice.tick() > tick_ ? tick_ : std::nullopt;
    given_.clear();
  }
  notice_ = notice;
  notice_.clear_cameras();
  if (notice.first_camera() == 0) {
    coming_.clear();
  }
  if (notice.first_camera() != coming_.size()) {
    return starts_over;  // A page was lost.
  }
  coming_.insert(coming_.end(), notice.cameras().begin(), notice.cameras().end());
  return (coming_.size() == notice.camera_count() && list_cameras()) || starts_over;
}

// Returns whether those that it gives have changed.
bool RelayedShow::list_cameras() {
  decltype(given_) given;
  bool has_new = false;
  withheld_.clear();
  for (const v1::CameraTerms& camera : std::exchange(coming_, {})) {
    if (camera.withheld()) {
      withheld_[camera.name()] = camera.has_delay() ? std::optional(camera.delay()) : std::nullopt;
    } else if (auto known = given_.extract(camera.name())) {
      given.insert(std::move(known));
    } else {
      given.try_emplace(camera.name());
      has_new = true;
    }
  }
  return !std::exchange(given_, std::move(given)).empty() || has_new;
}

void RelayedShow::take_pose(const v1::PublishedPose& published) {
  const auto camera = given_.find(published.pose().camera());
  const auto is_sane = [](double radians) { return std::abs(radians) < 1e9; };
  if (camera != given_.end() && published.spin_size() == 3 &&
      std::ranges::all_of(published.spin(), is_sane) &&
      read_pose(published.pose(), camera->second.pose)) {
    camera->second.pose.angular_velocity = {published.spin(0), published.spin(1),
                                            published.spin(2)};
    camera->second.pose_tick = published.tick();
  }
}

void RelayedShow::take_sights(v1::PublishedPose published) {
  if (const auto camera = given_.find(published.pose().camera()); camera != given_.end()) {
    camera->second.sights = std::move(published);
  }
}

bool RelayedShow::end_tick(Tick tick) {
  const bool is_new = tick > tick_;
  tick_ = is_new ? tick : tick_;
  return is_new;
}

bool RelayedShow::set_stale_cause(const std::string& cause) {
  return std::exchange(stale_cause_, cause) != cause;
}

Error RelayedShow::stale_refusal() const {
  return fail(ErrorCode::Unavailable, "the stream is stale: {}", stale_cause_).value();
}

void RelayedShow::fetch(const v1::ClientMessage& request, Frame frame, Seconds now, Reply reply) {
  if (!stale_cause_.empty()) {
    reply(Failure(stale_refusal()));
    return;
  }
  // Only what changes the answer is passed on, so that no client can make questions of its own.
  v1::Question question;
  question.set_room(notice_.room());
  question.set_frame(std::string(frame.name()));
  v1::ClientMessage& read = *question.mutable_read();
  if (request.has_describe()) {
    read.mutable_describe()->set_skip_catalogue(request.describe().skip_catalogue());
    inquiries_.ask(notice_.origin(), question, 0, now, std::move(reply));
  } else if (request.has_get_level()) {
    const std::uint32_t part = request.get_level().part();
    if (const Result<> exists = check_level_part(part, notice_.level_parts()); !exists) {
      reply(Failure(exists.error()));
      return;
    }
    read.mutable_get_level()->set_part(notice_.level_parts() > 0 ? part : 0);
    inquiries_.ask(notice_.origin(), question, notice_.level(), now, std::move(reply));
  } else if (const v1::GetTimeline& asked = request.get_timeline();
             const Result<> valid = check_timeline_request(asked, *this)) {
    read.mutable_get_timeline()->set_camera(asked.camera());
    read_timeline_from(inquiries_, notice_.origin(), question,
                       asked.has_from() ? asked.from() : -kUnlimited, now, reply);
  } else {
    reply(Failure(valid.error()));
  }
}

Result<> RelayedShow::check_camera(std::string_view name) const {
  CAMRIG_TRY(check_not_withheld(name));
  if (gives(name)) {
    return {};
  }
  std::vector<std::string_view> names;
  names.reserve(given_.size());
  for (const auto& [given, latest] : given_) {
    names.push_back(given);
  }
  return no_such("camera", name, names);
}

Result<> RelayedShow::check_not_withheld(std::string_view name) const {
  const auto found = withheld_.find(name);
  return found == withheld_.end() ? Result<>()
                                  : withheld_camera(name, found->second, spectator_delay());
}

const Pose* RelayedShow::pose_of(std::string_view camera) const {
  const auto found = given_.find(camera);
  return found != given_.end() && tick_ && found->second.pose_tick == tick_ ? &found->second.pose
                                                                            : nullptr;
}

void RelayedShow::visit_poses(const PoseVisitor& visit) const {
  for (const auto& [name, latest] : given_) {
    if (tick_ && latest.pose_tick == tick_) {
      visit(name, latest.pose);
    }
  }
}

bool RelayedShow::write_sights(Frame frame, v1::Pose& out) const {
  const v1::PublishedPose& sights = given_.find(out.camera())->second.sights;
  return sights.has_pose() && sights.tick() == tick_ && copy_sights(sights.pose(), frame, out);
}

}  // namespace camrig
