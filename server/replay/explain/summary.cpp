#include "replay/explain/summary.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "replay/explain/fault_watch.h"

namespace camrig {
namespace {

// In picture heights a second.
constexpr double kSlightestListedJerk = 0.05;
// Jerks this close are seen as one.
constexpr Seconds kOneJerk = 0.25;

class Summarizer {
 public:
  Summarizer(LogPlayer& player, const SummaryOptions& options)
      : most_(options.most_listed),
        reached_(options.reached),
        inquiry_(player, {options.stretch, options.cameras}),
        faults_(inquiry_) {
    summary_.origin = player.origin();
  }

  Result<Summary> run() {
    Result<bool> ran = inquiry_.advance();
    for (; ran && *ran; ran = inquiry_.advance()) {
      add_tick();
      if (reached_) {
        reached_(room().tick());
      }
    }
    if (ran) {
      CAMRIG_TRY(inquiry_.terms().cameras.check("camera", cameras_seen_));
    } else {
      summary_.damage = ran.error();
    }
    add_faults(faults_.finish(summary_.damage));
    std::ranges::stable_sort(summary_.faults.listed, {}, &Remark::time);
    std::ranges::stable_sort(summary_.events.listed, {}, &Remark::time);
    end_jerks(kUnlimited);
    return std::move(summary_);
  }

 private:
  [[nodiscard]] const Room& room() const { return inquiry_.player().room(); }

  void add_tick() {
    if (summary_.ticks++ == 0) {
      summary_.span.first = room().tick();
    }
    summary_.span.last = room().tick();
    summary_.has_poses = summary_.has_poses && inquiry_.player().has_recorded_poses();
    add_cameras();
    end_jerks(inquiry_.now() - kOneJerk);
    for (const Explanation& explanation : inquiry_.explanations()) {
      add_pose(explanation);
    }
    add_targets();
    add_changes();
    add_events();
    add_faults(faults_.observe());
  }

  CameraSummary& camera_now(const std::string& name) {
    cameras_seen_.insert(name);
    CameraSummary& camera =
        summary_.cameras.try_emplace(name, CameraSummary{.first = inquiry_.now()}).first->second;
    camera.last = inquiry_.now();
    return camera;
  }

  void add_cameras() {
    for (const auto& camera : inquiry_.player().cameras().all()) {
      if (!inquiry_.terms().cameras.has(camera->name())) {
        cameras_seen_.insert(camera->name());
        continue;
      }
      std::vector<std::string_view>& rigs = camera_now(camera->name()).rigs;
      if (const std::string_view rig = camera->type().kind.name;
          std::ranges::count(rigs, rig) == 0) {
        rigs.push_back(rig);
      }
    }
  }

  void add_pose(const Explanation& explanation) {
    const auto& [pose, account, jerk] = explanation;
    const Narrator& narrator = inquiry_.narrator();
    CameraSummary& camera = camera_now(pose->camera());
    ++camera.poses;
    camera.replayed += pose->replay() ? room().time_of(1) : 0;
    const bool guesses = account.subject && account.subject->evidence == Evidence::Coasting;
    camera.guessed += guesses ? room().time_of(1) : 0;
    if (account.cut && account.cut != CutCause::Start) {
      ++camera.cuts;
      list(summary_.cuts, {inquiry_.now(), pose->camera(), std::string(name_of(*account.cut)),
                           narrator.why_cut(*account.cut, account, *pose)});
    }
    if (!jerk) {
      return;
    }
    camera.sharpest_jerk = std::max(camera.sharpest_jerk, jerk->size);
    if (jerk->size >= kSlightestListedJerk && jerk->size > peaks_[pose->camera()].size) {
      peaks_[pose->camera()] = {inquiry_.now(), pose->camera(), std::string(name_of(jerk->cause)),
                                narrator.why_jerk(jerk->cause, account, *pose), jerk->size};
    }
  }

  void end_jerks(Seconds before) {
    std::vector<Remark>& listed = summary_.jerks.listed;
    std::erase_if(peaks_, [&](const auto& entry) {
      const Remark& peak = entry.second;
      if (peak.time >= before) {
        return false;
      }
      ++summary_.jerks.count;
      listed.insert(std::ranges::upper_bound(listed, peak.size, std::greater(), &Remark::size),
                    peak);
      listed.resize(std::min(listed.size(), most_));
      return true;
    });
  }

  void add_targets() {
    for (const auto& [name, track] : room().targets().tracks().all()) {
      const FeedWatch::Feed* feed = inquiry_.feeds().find(name);
      if (!track.at(inquiry_.now()) && (feed == nullptr || feed->added.samples == 0)) {
        continue;  // Only its history is left.
      }
      TargetSummary& target =
          summary_.targets.try_emplace(name, TargetSummary{.first = inquiry_.now()}).first->second;
      target.last = inquiry_.now();
      if (feed != nullptr) {
        FeedCounts& counts = target.counts ? *target.counts : target.counts.emplace();
        for (const auto& [unused, count] : kFeedCountFields) {
          counts.*count += feed->added.*count;
        }
      }
    }
  }

  void add_changes() {
    if (!inquiry_.tick_before() && room().tick() <= 1) {
      return;  // The scene is being set up.
    }
    const auto& changes = inquiry_.narrator().changes();
    const auto first =
        std::ranges::lower_bound(changes, inquiry_.now(), {}, &Narrator::Change::time);
    for (const Narrator::Change& change : std::ranges::subrange(first, changes.end())) {
      if (change.camera.empty() || inquiry_.terms().cameras.has(change.camera)) {
        list(summary_.changes,
             {change.time, change.camera, change.cues ? "playhead" : "settings", change.words});
      }
    }
  }

  // Each is listed when its time comes, or when it arrives if that is later.
  void add_events() {
    const Seconds before =
        room().time_of(inquiry_.tick_before().value_or(std::max<Tick>(room().tick(), 1) - 1));
    const auto& commands = inquiry_.player().logged().commands();
    const auto has_just_come = [&](const Event& event) {
      return std::ranges::any_of(commands, [&](const v1::LogCommand& command) {
        return command.has_event() &&
               command.time() == (event.stamp ? event.stamp->arrival : event.time);
      });
    };
    const bool any_came = std::ranges::any_of(commands, &v1::LogCommand::has_event);
    for (const Event& event :
         room().events().between(any_came ? -kUnlimited : before, inquiry_.now())) {
      if (event.time > before || has_just_come(event)) {
        list(summary_.events, {event.time, event.subject, event.kind, printable(event.other)});
      }
    }
  }

  void add_faults(const std::vector<Fault>& faults) {
    for (const Fault& fault : faults) {
      ++summary_.faults.count;
      if (faults_of_kind_[fault.kind]++ < most_) {
        summary_.faults.listed.push_back(
            {fault.time, fault.name, std::string(name_of(fault.kind)), fault.words, fault.length});
      }
    }
  }

  void list(Remarks& remarks, Remark remark) const {
    if (remarks.count++ < most_) {
      remarks.listed.push_back(std::move(remark));
    }
  }

  std::size_t most_;
  std::function<void(Tick)> reached_;
  Inquiry inquiry_;
  FaultWatch faults_;
  Summary summary_;
  NameSet cameras_seen_;
  std::map<FaultKind, std::size_t> faults_of_kind_;
  std::map<std::string, Remark> peaks_;  // Of the jerks under way, by camera.
};

}  // namespace

Result<Summary> summarize_log(LogPlayer& player, const SummaryOptions& options) {
  return Summarizer(player, options).run();
}

}  // namespace camrig
