#include "takes/measured_log.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "files/track_feeder.h"
#include "report/meter.h"
#include "takes/reshoot_frames.h"
#include "wire/poses.h"

namespace camrig {
namespace {

class MeasuredLog final : public MeasuredTake {
 public:
  MeasuredLog(ReshootPlan plan, bool plotted) : plan_(std::move(plan)), plotted_(plotted) {}

  Result<> open() {
    CAMRIG_TRY(
        Reshoot::open(plan_, {.only_wanted = true}).map([&](auto run) { run_ = std::move(run); }));
    return Reshoot::open(plan_, {.rigid = true, .only_wanted = true}).map([&](auto run) {
      rigid_ = std::move(run);
    });
  }

  [[nodiscard]] Coverages coverage() const override {
    Coverages cameras = plan_.coverage;
    for (auto& [name, camera] : cameras) {
      camera.shift(-plan_.from);
    }
    return cameras;
  }

  void measure(const std::string& camera, const ActionSpans& spans) override {
    if (!spans.empty()) {
      meters_[camera].spans = spans;
      end_ = std::max(end_, spans.back().to);
    }
  }

  Result<bool> advance(const PoseListener& listener) override {
    Result<bool> ran = run_->advance();
    if (!ran || !*ran) {
      return ran;
    }
    CAMRIG_TRY(rigid_->advance());
    if (run_->room().tick() < plan_.job.stretch.first) {
      return true;
    }
    CAMRIG_TRY(observe_cameras(listener));
    return reached() < end_ - kSameInstant;
  }

  [[nodiscard]] Seconds reached() const override { return run_->filmed() - plan_.from; }

  Result<Report> finish() override {
    Report report{.start = plan_.from,
                  .duration = plan_.filmed_until - plan_.from,
                  .tick_rate = plan_.origin.settings.tick_rate};
    for (auto& [name, metered] : meters_) {
      if (metered.meter) {
        report.cameras.push_back(std::move(*metered.meter).finish());
      }
    }
    report.events = events_in({{0, report.duration}});
    report.events.resize(std::min(report.events.size(), limits::kReportEvents));
    for (const Hole& hole : plan_.holes) {
      report.holes.push_back({hole.from - plan_.from, hole.to - plan_.from, hole.is_stall});
    }
    return report;
  }

 private:
  struct Metered {
    ActionSpans spans;
    std::optional<CameraMeter> meter;  // From its first pose there.
    Seconds last = -kUnlimited;
    std::size_t last_span = 0;
    std::size_t holes = 0;  // Before the last pose that was measured.
  };

  // Those to be caught, from the start of `spans`. One is not judged if a hole, or the recovery
  // from a gap, may hide it or the moment before it at which it is looked for.
  [[nodiscard]] std::vector<Event> events_in(const ActionSpans& spans) const {
    const auto is_hidden = [&](const Event& event) {
      const Seconds lag = plan_.longest_wanted_lag;
      return std::ranges::any_of(plan_.holes, [&](const Hole& hole) {
        const Seconds recovery = hole.is_stall ? 0 : kCheckpointSeconds + lag + kRigsReadBehind;
        return hole.from - lag <= event.time && event.time - kCatchLead < hole.to + recovery;
      });
    };
    std::vector<Event> events;
    for (const Event& event : plan_.events) {
      const Seconds time = event.time - plan_.from;
      if (is_to_be_caught(event) && span_at(spans, time) && !is_hidden(event)) {
        events.push_back(event);
        events.back().time = time - spans.front().from;
      }
    }
    return events;
  }

  Result<> observe_cameras(const PoseListener& listener) {
    const Result<const v1::Frame*> frame =
        plan_.job.changes_anything() ? nullptr : run_->recorded_poses();
    if (!frame) {
      return in_log(plan_.job.path, frame.error());
    }
    const Cameras& cameras = run_->room().cameras();
    if (*frame == nullptr) {
      for (const auto& camera : cameras.all()) {
        if (const Pose* const pose = run_->pose_of(*camera)) {
          observe(*camera, *pose, listener);
        }
      }
      return {};
    }
    Pose pose;
    for (const v1::Pose& recorded : (*frame)->poses()) {
      if (const Result<> read = read_pose(recorded, pose); !read) {
        return in_log(plan_.job.path, invalid("damaged: {}", read.error().message).value());
      }
      if (const Camera* const camera = cameras.find(recorded.camera())) {
        observe(*camera, pose, listener);
      }
    }
    return {};
  }

  void observe(const Camera& camera, const Pose& shown, const PoseListener& listener) {
    const auto found = meters_.find(camera.name());
    Pose pose = shown;
    pose.time = run_->time_in_take(camera, shown) - plan_.from;
    // A playhead that falls back shows again what the take already has.
    if (found == meters_.end() || pose.time <= found->second.last) {
      return;
    }
    Metered& metered = found->second;
    metered.last = pose.time;
    listener(camera.name(), pose);
    const std::optional<std::size_t> span = span_at(metered.spans, pose.time);
    if (!span) {
      return;
    }
    CameraMeter& meter = metered.meter ? *metered.meter : start_meter(camera, metered);
    if (metered.last_span != *span || metered.holes != run_->holes()) {
      meter.interrupt();
    }
    metered.last_span = *span;
    metered.holes = run_->holes();
    const bool is_stalled = is_in_stall(plan_.from + pose.time);
    pose.time -= metered.spans.front().from;
    if (is_stalled) {
      meter.observe_alone(pose, false);
      return;
    }
    if (run_->is_recovering()) {
      meter.observe_alone(pose, true);  // Where its subject was is not known.
      return;
    }
    const Pose* const twin =
        camera.type().directs ? nullptr : rigid_->room().cameras().pose_of(camera.name());
    meter.observe(run_->room(), camera, shown, pose.time,
                  twin != nullptr ? std::optional(twin->position) : std::nullopt);
  }

  // After a stall, a camera that lags shows time in which nothing ran.
  [[nodiscard]] bool is_in_stall(Seconds time) const {
    const auto hole = std::ranges::lower_bound(plan_.holes, time - kSameInstant, {}, &Hole::to);
    return hole != plan_.holes.end() && hole->is_stall && hole->from <= time;
  }

  CameraMeter& start_meter(const Camera& camera, Metered& metered) {
    const ActionSpans& spans = metered.spans;
    const auto [events, is_new] = events_.try_emplace({spans.front().from, spans.back().to});
    if (is_new) {
      events->second = events_in(spans);
    }
    const bool plotted = plotted_ && started_++ < limits::kReportPlottedCameras;
    return metered.meter.emplace(camera.name(), camera.type().kind.name, events->second,
                                 run_->room().time_of(1), plotted);
  }

  ReshootPlan plan_;
  bool plotted_;
  Seconds end_ = -kUnlimited;  // Of all that is to be measured.
  // Cameras that are measured from and to the same times share them.
  std::map<std::pair<Seconds, Seconds>, std::vector<Event>> events_;
  std::unique_ptr<Reshoot> run_;
  std::unique_ptr<Reshoot> rigid_;
  std::map<std::string, Metered> meters_;
  std::size_t started_ = 0;
};

}  // namespace

Result<std::unique_ptr<MeasuredTake>> measure_log(ReshootPlan plan, bool plotted) {
  auto take = std::make_unique<MeasuredLog>(std::move(plan), plotted);
  CAMRIG_TRY(take->open());
  return take;
}

Result<Report> report_on_log(const ReshootPlan& plan, bool plotted,
                             const ReportProgress& progress) {
  const auto take = measure_log(plan, plotted);
  CAMRIG_TRY(take);
  for (const auto& [name, aspect] : plan.aspects) {
    (*take)->measure(name, {{0, plan.filmed_until - plan.from}});
  }
  const Seconds duration = std::max(plan.filmed_until - plan.from, kSameInstant);
  for (bool more = true; more;) {
    const Result<bool> ran = (*take)->advance([](const std::string&, const Pose&) {});
    CAMRIG_TRY(ran);
    more = *ran;
    CAMRIG_TRY(progress(std::clamp((*take)->reached() / duration, 0.0, 1.0)));
  }
  Result<Report> report = (*take)->finish();
  CAMRIG_TRY(report);
  NameSet filmed;
  for (const CameraReport& camera : report->cameras) {
    filmed.insert(camera.name);
  }
  CAMRIG_TRY(check_filmed(plan, filmed));
  return report;
}

}  // namespace camrig
