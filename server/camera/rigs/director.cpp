#include <algorithm>
#include <cmath>
#include <utility>

#include "camera/director/decision.h"
#include "camera/director/direction_pool.h"
#include "camera/director/settings.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

using director::Source;

// Long enough to pass a pillar.
constexpr std::size_t kStuckBeats = 4;

// Shows one of its sources, or a shot of its own, and cuts between them.
class Director final : public Cloneable<Rig, Director> {
 public:
  Director() { director::reserve_names(direction_); }

  void configure(ParamReader& params) override {
    settings_ = director::read_settings(params);
    std::vector<Source> sources;
    sources.reserve(settings_.sources.size() + 1);
    for (const auto& [name, weight] : settings_.sources) {
      sources.push_back({.name = name, .weight = weight});
    }
    if (!settings_.take.empty() &&
        std::ranges::count(sources, settings_.take, &Source::name) == 0) {
      sources.push_back({.name = settings_.take});
    }
    sources_.list(std::move(sources), direction_.source);
  }

  Shot step(const Moment& moment) override {
    if (moment.restart) {
      go_off_air();
    }
    sources_.step(moment);
    keep_age(moment);
    const bool was_lost = programme_.status == PoseStatus::TargetLost;
    film(moment);
    const bool just_lost = !was_lost && programme_.status == PoseStatus::TargetLost;

    const auto beat = static_cast<std::int64_t>(std::floor((moment.time / director::kBeat) + 1e-6));
    const bool on_beat = std::exchange(beat_, beat) != beat;
    if (on_beat) {
      const bool hidden = own_.is_running() && moment.shown != nullptr &&
                          own_.is_hidden_from(moment.shown->position, moment);
      hidden_beats_ = hidden ? hidden_beats_ + 1 : 0;
    }
    if (sources_.ready(settings_.take) != nullptr) {
      obey_take(moment);
    } else if (!has_picture() || ((on_beat || just_lost) && may_cut(moment))) {
      think(moment);
    }
    announce(moment);
    return shot_;
  }

  void keep(Archive& archive) override {
    archive.keep(sources_, beat_, recent_, direction_, own_, began_, began_with_cut_, hidden_beats_,
                 aged_from_, replay_cut_, announced_, shot_, programme_.status, programme_.blend);
    keep_direction(programme_.direction, archive);
  }

  // The listed sources, and then the take.
  [[nodiscard]] std::vector<std::string> sources() const override {
    std::vector<std::string> names;
    std::ranges::transform(settings_.sources, std::back_inserter(names),
                           &director::SourceSetting::name);
    if (!settings_.take.empty()) {
      names.push_back(settings_.take);
    }
    return names;
  }
  [[nodiscard]] const Programme* programme() const override { return &programme_; }

 private:
  [[nodiscard]] bool has_picture() const {
    return own_.is_running() || sources_.ready(direction_.source) != nullptr;
  }

  // A shot is as old as the action that it has shown, but no older than it looks to the viewer.
  void keep_age(const Moment& moment) {
    if (moment.off_pace && !moment.is_still()) {
      aged_from_ += moment.playhead->dt - std::min(moment.dt, moment.input_dt);
    }
  }

  // Its plans are for action that runs forwards, so in reverse it only leaves a shot that is lost.
  [[nodiscard]] bool may_cut(const Moment& moment) const {
    return moment.dt > 0 && moment.time - aged_from_ >= settings_.style.shortest() &&
           (!moment.backwards || programme_.status == PoseStatus::TargetLost);
  }

  // Null, unless the camera that is taken shows a replay of its own.
  [[nodiscard]] const Camera* taken_replay(const Moment& moment) const {
    const Camera* taken =
        settings_.take.empty() ? nullptr : moment.room.cameras.find(settings_.take);
    return taken != nullptr && taken->pose() && taken->pose()->replay ? taken : nullptr;
  }

  void go_off_air() {
    replay_cut_.reset();
    sources_.retire();
    own_.stop();
    direction_ = {};
    aged_from_ = 0;
    recent_ = {};
    programme_ = {};
  }

  // Brings `shot_` and `programme_` up to date with what is on air.
  void film(const Moment& moment) {
    programme_.own = own_.is_running();
    programme_.replay = nullptr;
    if (own_.is_running()) {
      replay_cut_.reset();
      shot_ = own_.step(moment, settings_.lag, settings_.style.subject_height);
      programme_.subject = own_.subject();
      programme_.future = own_.members().front().future(moment);
      programme_.status = own_.status();
    } else if (const Source* source = sources_.ready(direction_.source)) {
      show(*source, moment);
    } else {
      programme_.subject = {};
      programme_.status = PoseStatus::TargetLost;
    }
  }

  void show(const Source& source, const Moment& moment) {
    // A replay is put on air as its operator sees it. Its copy stays with the action meanwhile.
    const Camera* replay = source.name == settings_.take ? taken_replay(moment) : nullptr;
    const Camera& camera = replay != nullptr ? *replay : *source.copy;
    const Pose& pose = camera.pose().value();  // NOLINT(*-optional-access): both have one.
    const std::optional<std::uint32_t> replay_cut =
        replay != nullptr ? std::optional(pose.cut) : std::nullopt;
    const bool time_jumped = std::exchange(replay_cut_, replay_cut) != replay_cut;
    programme_.replay = pose.replay ? &pose : nullptr;
    shot_ = camera.shot();
    programme_.subject = {.pivot = camera.subject().value_or(Vec3(0)),
                          .target = {.source_time = pose.source_time},
                          .has_target = camera.subject().has_value()};
    programme_.status = pose.status;
    if (direction_.subject != camera.subject_name()) {
      direction_.subject = camera.subject_name();
      announced_ = false;
    }
    // The source's own cut is a new shot too.
    const bool source_cut = replay == nullptr && source.cut_at == moment.room.now;
    if (time_jumped && began_ == moment.room.now) {
      begin_shot(moment, 0);  // No blend can join two times.
    } else if ((time_jumped || source_cut) && began_ != moment.room.now) {
      const std::shared_ptr<const Direction>& inner = pose.direction;
      const CutReason reason = inner ? inner->reason : CutReason::ViewLost;
      direction_.reason = settings_.take == source.name ? CutReason::Take : reason;
      direction_.event = direction_.reason == CutReason::Event ? inner->event : std::string_view();
      begin_shot(moment, 0);
    }
  }

  void obey_take(const Moment& moment) {
    if (direction_.source != settings_.take) {
      // A blend can only start from a change of settings, when the camera asks where it stood.
      cut_to({.source = settings_.take, .reason = CutReason::Take},
             moment.is_still() ? settings_.take_blend : 0, moment);
    } else if (direction_.reason != CutReason::Take) {
      direction_.reason = CutReason::Take;
      direction_.event.clear();
      announced_ = false;
    }
  }

  void think(const Moment& moment) {
    star_.name = moment.subject.name;
    const Gathering* group = moment.subject.group;
    std::optional<director::Decision> decision = director::decide({
        .moment = moment,
        .style = settings_.style,
        .cast = group != nullptr ? group->listed
                                 : std::span<const Listed>(&star_, star_.name.empty() ? 0 : 1),
        .sources = sources_.all(),
        .recent = recent_,
        .source = sources_.ready(direction_.source),
        .own = own_.is_running() ? &own_ : nullptr,
        .age = moment.time - aged_from_,
        .stuck = hidden_beats_ >= kStuckBeats,
    });
    if (!decision) {
      return;
    }
    if (programme_.direction != nullptr && !has_picture()) {
      decision->reason = CutReason::ViewLost;  // The source was removed.
    }
    recent_.back() = decision->digest;
    std::ranges::rotate(recent_, recent_.end() - 1);
    cut_to(*decision, 0, moment);
  }

  void cut_to(const director::Decision& next, Seconds blend, const Moment& moment) {
    direction_.source = next.source;
    direction_.framing = next.own ? name_of(next.own->setup.framing) : "";
    direction_.subject = next.subject;
    direction_.other = next.other;
    direction_.reason = next.reason;
    direction_.event = next.event;
    if (next.own) {
      own_.start(*next.own);
    } else {
      own_.stop();
    }
    sources_.retire();
    hidden_beats_ = 0;
    begin_shot(moment, blend);
    film(moment);
  }

  void begin_shot(const Moment& moment, Seconds blend) {
    began_ = moment.room.now;
    // How a restart is shown is up to the camera.
    began_with_cut_ = !moment.restart && blend == 0;
    programme_.blend = moment.restart ? 0 : blend;
  }

  // A tick can have two steps, and a shot that begins in the first must still be new in the second.
  void announce(const Moment& moment) {
    const bool is_new = began_ == moment.room.now;
    programme_.cut = is_new && began_with_cut_;
    if (is_new) {
      aged_from_ = moment.time;
      direction_.since = programme_.replay != nullptr ? programme_.replay->time : moment.time;
    }
    if (moment.room.now - began_ > programme_.blend + moment.room.dt) {
      programme_.blend = 0;
    }
    if (has_picture() && (!std::exchange(announced_, true) || is_new)) {
      programme_.direction = directions_.share(direction_);
    }
  }

  director::Settings settings_;
  director::Sources sources_;

  Listed star_;  // The camera's `target`, as a cast of one.
  std::int64_t beat_ = 0;
  director::RecentShots recent_{};

  // What is on air.
  Direction direction_;
  director::OwnShot own_;
  Seconds began_ = -1;                       // Room time.
  Seconds aged_from_ = 0;                    // The playhead, less the age of the shot.
  std::optional<std::uint32_t> replay_cut_;  // The cut count of the replay that is on air.
  bool began_with_cut_ = false;
  std::size_t hidden_beats_ = 0;  // In a row.
  bool announced_ = false;        // `programme_` has the present `direction_`.
  Shot shot_;
  Programme programme_;
  director::DirectionPool directions_;
};

}  // namespace

RigType director_rig() {
  return {
      .kind = {.name = "director",
               .summary = "Cuts between other cameras, or shots of its own, to show the action."},
      .make = make_rig<Director>,
      .needs_target = false,
      .directs = true,
  };
}

}  // namespace camrig
