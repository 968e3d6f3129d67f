#include "takes/stretch_survey.h"

#include <algorithm>
#include <utility>

#include "camrig/v1/camrig.pb.h"
#include "files/track_feeder.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

// An event can be sent after the fact. One that comes later than this is not found.
constexpr Seconds kLatestEvent = 10;

// A room keeps what has been removed for longer than this.
constexpr Seconds kSweepEvery = 1;

// Follows what each camera shows. Where poses were left out, its settings must say.
class CoverageSurveyor {
 public:
  Result<> note_tick(LogPlayer& player, std::size_t holes) {
    const Result<const v1::Frame*> frame = player.recorded_poses();
    CAMRIG_TRY(frame);
    const Room& room = player.room();
    ++ticks_;
    holes_ = holes;
    now_ = room.time_of(room.tick());
    if (*frame == nullptr) {
      for (const auto& camera : player.cameras().all()) {
        note(camera->name(), now_ - camera->lag());
      }
      return {};
    }
    for (const v1::Pose& pose : (*frame)->poses()) {
      const Camera* const replaying =
          pose.replay() ? player.cameras().find(pose.camera()) : nullptr;
      note(pose.camera(), replaying != nullptr ? now_ - replaying->lag() : pose.time());
    }
    return {};
  }

  Coverages finish(Seconds tick) && {
    Coverages all;
    for (auto& [name, camera] : cameras_) {
      camera.coverage.interval = tick;
      camera.coverage.leaves = camera.last_tick < ticks_ && camera.holes == holes_;
      all[name] = std::move(camera.coverage);
    }
    return all;
  }

 private:
  struct Followed {
    Coverage coverage;
    std::uint64_t last_tick = 0;
    std::size_t holes = 0;  // Before its last pose.
  };

  void note(const std::string& name, Seconds shown) {
    Followed& camera = cameras_[name];
    ActionSpans& spans = camera.coverage.spans;
    camera.last_tick = ticks_;
    if (spans.empty()) {
      camera.coverage.arrives = ticks_ > 1;
    } else if (!(shown > spans.back().to)) {
      return;  // A playhead that falls back shows again what the take already has.
    }
    if (std::exchange(camera.holes, holes_) != holes_ || spans.empty()) {
      spans.push_back({shown, shown});
    }
    spans.back().to = shown;
    camera.coverage.lag = now_ - shown;
  }

  std::map<std::string, Followed> cameras_;
  std::uint64_t ticks_ = 0;
  std::size_t holes_ = 0;
  Seconds now_ = 0;
};

class StretchSurveyor {
 public:
  StretchSurveyor(const Room& room, LogSpan stretch)
      : next_tick_(stretch.first),
        to_(room.time_of(stretch.last)),
        swept_(room.time_of(stretch.first) - kSweepEvery),
        events_until_(room.time_of(stretch.first) - kLatestEvent) {}

  void note_tick(const LogPlayer& player, bool is_last) {
    for (const Command& command : player.commands()) {
      if (const auto* set = std::get_if<SetCamera>(&command.action)) {
        note_camera(player.cameras().find(set->name));
      }
    }
    const Room& room = player.room();
    const Seconds now = room.time_of(room.tick());
    if (room.tick() > next_tick_) {
      survey_.holes.push_back({room.time_of(next_tick_), now, player.gaps().empty()});
    }
    next_tick_ = room.tick() + 1;
    if (is_last || now >= swept_ + kSweepEvery) {
      swept_ = now;
      sweep(player);
    }
  }

  void note_events(const Room& room, Seconds until) {
    until = std::clamp(until, events_until_, to_ + kSameInstant);
    const std::span<const Event> events = room.events().between(events_until_, until);
    survey_.events.insert(survey_.events.end(), events.begin(), events.end());
    events_until_ = until;
  }

  [[nodiscard]] std::size_t holes() const { return survey_.holes.size(); }
  StretchSurvey finish() && { return std::move(survey_); }

 private:
  void note_camera(const Camera* camera) {
    if (camera != nullptr) {
      SurveyedCamera& noted = survey_.cameras[camera->name()];
      noted = {&camera->type(), camera->params(),
               noted.has_read_cameras || camera->reads_cameras()};
    }
  }

  void sweep(const LogPlayer& player) {
    for (const auto& camera : player.cameras().all()) {
      if (!survey_.cameras.contains(camera->name())) {
        note_camera(camera.get());
      }
    }
    for (const auto& [name, track] : player.room().targets().tracks().all()) {
      survey_.targets.insert(name);
      survey_.target_seconds += track.removed() ? 0 : kSweepEvery;
    }
    for (const auto& [name, history] : player.room().scenery().obstacles().all()) {
      survey_.obstacles.insert(name);
    }
  }

  Tick next_tick_;
  Seconds to_;
  Seconds swept_;
  Seconds events_until_;
  StretchSurvey survey_;
};

}  // namespace

Result<StretchSurvey> survey_stretch(LogPlayer& player, LogSpan stretch, bool with_coverage) {
  const Room& room = player.room();
  const Seconds to = room.time_of(stretch.last);
  StretchSurveyor surveyor(room, stretch);
  CoverageSurveyor coverage;
  player.keep_history(kLatestEvent);
  Result<bool> more = player.seek(stretch.first);
  for (bool within = true;
       more && *more && (within || room.time_of(room.tick()) < to + kLatestEvent);
       more = player.advance()) {
    if (within) {
      within = room.tick() < stretch.last;
      surveyor.note_tick(player, !within);
    }
    if (with_coverage && room.tick() <= stretch.last) {
      CAMRIG_TRY(coverage.note_tick(player, surveyor.holes()));
    }
    surveyor.note_events(room, room.time_of(room.tick()) - kLatestEvent);
  }
  CAMRIG_TRY(more);
  surveyor.note_events(room, kUnlimited);
  StretchSurvey survey = std::move(surveyor).finish();
  survey.omissions = player.omissions();
  survey.coverage = std::move(coverage).finish(room.time_of(1));
  return survey;
}

}  // namespace camrig
