#include "takes/reshoot_plan.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/overloaded.h"
#include "base/text.h"
#include "camera/catalogue.h"
#include "files/track_feeder.h"
#include "report/print.h"

namespace camrig {
namespace {

// Allowed for `delay=auto`, whose value is not known until the camera runs.
constexpr Seconds kAutoDelayAllowance = 0.5;

bool has_auto_delay(const Camera& camera) {
  const auto delay = camera.params().find("delay");
  return delay != camera.params().end() && delay->second.as<std::string>() != nullptr;
}

class ReshootPlanner {
 public:
  ReshootPlanner(ReshootPlan& plan, StretchSurvey& survey)
      : plan_(&plan),
        job_(&plan.job),
        survey_(&survey),
        logged_(survey.cameras),
        cast_{"the log", survey.targets} {}

  Result<> settle() {
    if (job_->scene) {
      add_scene(*job_->scene);
    } else {
      CAMRIG_TRY(add_new_cameras());
    }
    if (job_->level) {
      plan_->additions.emplace_back(SetLevel{job_->level});
      plan_->replaces_level = true;
    }
    CAMRIG_TRY(check_names());
    for (const auto& [name, camera] : survey_->cameras) {
      CAMRIG_TRY(settle_camera(name, setup_of(name, camera)));
    }
    for (const Action& action : plan_->additions) {
      if (const auto* set = std::get_if<SetCamera>(&action)) {
        const auto type = find_rig(set->rig);
        CAMRIG_TRY(type);
        const CameraChange whole{set->rig, set->params, set->frame};
        CAMRIG_TRY(settle_camera(set->name, whole.applied_to(**type, {})));
      }
    }
    return {};
  }

  // The most by which a wanted camera shows the action sooner than the log's did, and later.
  [[nodiscard]] Seconds sooner() const { return sooner_; }
  [[nodiscard]] Seconds later() const { return later_; }

 private:
  // What the log has of the action stays as it was recorded.
  void add_scene(const Scene& scene) {
    survey_->cameras.clear();
    NameSet kept;
    const auto is_new = [&](const std::string& name, const NameSet& logged) {
      if (logged.contains(name)) {
        kept.insert(name);
      }
      return !logged.contains(name);
    };
    const auto add_target = [&](const std::string& name) {
      cast_.targets.insert(name);
      return is_new(name, survey_->targets);
    };
    const Overloaded admit{
        [&](const FeedTargets& feed) { return add_target(feed.updates.front().name); },
        [&](const SetTarget& set) { return add_target(set.name); },
        [&](const SetObstacle& set) { return is_new(set.obstacle.name, survey_->obstacles); },
        [&](const SetLevel& /*set*/) {
          plan_->replaces_level = true;
          return !job_->level;
        },
        [&](const SetCamera& set) {
          plan_->added_cameras.insert(set.name);
          return true;
        },
        [](const auto& /*other*/) { return true; },
    };
    std::ranges::copy_if(scene.actions, std::back_inserter(plan_->additions),
                         [&](const Action& action) { return std::visit(admit, action); });
    if (!kept.empty()) {
      plan_->notes.push_back("as recorded, and not as in the scene: " + some_of(kept));
    }
  }

  Result<> add_new_cameras() {
    const CameraChange& change = job_->change;
    if (change.rig.empty()) {
      return {};
    }
    const auto type = find_rig(change.rig);
    CAMRIG_TRY(type);
    Params params = change.params;
    const ParamSpec* target = find_spec((*type)->kind.table, "target");
    if (target != nullptr && target->required && cast_.targets.size() == 1 &&
        !params.contains("targets")) {
      params.try_emplace("target", *cast_.targets.begin());
    }
    const bool has_none = job_->cameras.empty() && survey_->cameras.empty();
    for (const std::string& name : has_none ? std::vector<std::string>{"camera"} : job_->cameras) {
      if (!survey_->cameras.contains(name) && plan_->added_cameras.insert(name).second) {
        CAMRIG_TRY(check_name("--camera", name));
        plan_->additions.emplace_back(SetCamera{name, change.rig, params, change.frame});
        plan_->notes.push_back(
            fmt::format("the log has no camera {}, so it is added", quote(name)));
      }
    }
    return {};
  }

  Result<> check_names() {
    cast_.cameras = plan_->added_cameras;
    for (const auto& [name, camera] : survey_->cameras) {
      cast_.cameras.insert(name);
    }
    if (cast_.cameras.empty()) {
      return job_->scene
                 ? invalid("the scene has no cameras")
                 : invalid("{} has no cameras here; a reshoot can add some, with --rig or --scene",
                           printable(job_->path));
    }
    for (const std::string& name : job_->cameras) {
      if (!cast_.cameras.contains(name)) {
        return not_among("camera", name, job_->scene ? "the scene" : printable(job_->path),
                         cast_.cameras);
      }
    }
    return {};
  }

  [[nodiscard]] Result<CameraSetup> setup_of(const std::string& name,
                                             const SurveyedCamera& camera) const {
    return (job_->wants(name) ? job_->change : CameraChange())
        .applied_to(*camera.type, camera.params);
  }

  Result<> settle_camera(const std::string& name, Result<CameraSetup> setup) {
    const bool is_new = !job_->scene && plan_->added_cameras.contains(name);
    const std::string owner = (is_new ? "new camera " : "camera ") + quote(name);
    if (!setup) {
      const bool is_one_of_many = job_->cameras.empty() && cast_.cameras.size() > 1;
      return fail(setup.error().code, "{}: {}{}", owner, setup.error().message,
                  is_one_of_many ? "\nWithout --camera, every camera is changed." : "");
    }
    Result<> found = check_references(owner, setup->type->kind.table, setup->tuning.named, cast_);
    if (!found && !job_->scene) {
      return found;
    }
    // A live scene may well have a camera for someone who never came.
    if (!found) {
      plan_->notes.push_back(found.error().message);
    }
    const Camera camera(name, std::move(*setup), 0, 0);
    plan_->longest_lag = std::max(plan_->longest_lag, camera.lag());
    if (job_->wants(name)) {
      plan_->aspects[name] = camera.lens().aspect;
      plan_->longest_wanted_lag = std::max(plan_->longest_wanted_lag, camera.lag());
      plan_->wanted_read_cameras = plan_->wanted_read_cameras || camera.reads_cameras();
      compare_with_logged(camera);
    }
    return {};
  }

  void compare_with_logged(const Camera& camera) {
    const auto logged = logged_.find(camera.name());
    if (logged == logged_.end()) {
      return;
    }
    plan_->wanted_read_cameras = plan_->wanted_read_cameras || logged->second.has_read_cameras;
    if (auto setup = CameraChange().applied_to(*logged->second.type, logged->second.params)) {
      const Camera was(camera.name(), std::move(*setup), 0, 0);
      const Seconds added = camera.lag() - was.lag();
      const auto allowance = [](const Camera& one, const Camera& other) {
        return has_auto_delay(one) && !has_auto_delay(other) ? kAutoDelayAllowance : 0;
      };
      sooner_ = std::max(sooner_, allowance(was, camera) - added);
      later_ = std::max(later_, allowance(camera, was) + added);
    }
  }

  ReshootPlan* plan_;
  const ReshootJob* job_;
  StretchSurvey* survey_;
  decltype(StretchSurvey::cameras) logged_;  // A scene takes them out of the survey.
  Cast cast_;
  Seconds sooner_ = 0;
  Seconds later_ = 0;
};

}  // namespace

Result<CameraSetup> CameraChange::applied_to(const RigType& type, const Params& values) const {
  const Result<const RigType*> wanted = rig.empty() ? &type : find_rig(rig);
  CAMRIG_TRY(wanted);
  const Kind& kind = (*wanted)->kind;
  Result<Tuning> tuning = retune(kind, carry_over(type.kind, values, kind), params, frame);
  CAMRIG_TRY(tuning);
  return check_setup(**wanted, std::move(*tuning));
}

bool ReshootJob::wants(std::string_view camera) const {
  return cameras.empty() || std::ranges::find(cameras, camera) != cameras.end();
}

Failure in_log(const std::string& path, const Error& error) {
  return fail(error.code, "{}: {}{}", printable(path), error.message,
              error.message.starts_with("damaged") ? "\nTry `camrig replay recover`." : "");
}

Result<ReshootPlan> plan_reshoot(ReshootJob job, LogPlayer& player) {
  const LogSpan stretch = job.stretch;
  const Room& room = player.room();
  ReshootPlan plan{.job = std::move(job),
                   .origin = player.origin(),
                   .from = room.time_of(stretch.first),
                   .to = room.time_of(stretch.last)};
  const auto span = player.span();
  auto survey =
      span ? survey_stretch(player, stretch, plan.job.with_coverage) : Failure(span.error());
  if (!survey) {
    return in_log(plan.job.path, survey.error());
  }
  ReshootPlanner planner(plan, *survey);
  if (!plan.job.scene) {
    plan.notes.assign(survey->omissions.begin(), survey->omissions.end());
  }
  if (const Result<> settled = planner.settle(); !settled) {
    // The camera that it misses may be one that this build cannot set.
    return fail(settled.error().code, "{}{}{}", settled.error().message,
                survey->omissions.empty() ? "" : "\n", fmt::join(survey->omissions, "\n"));
  }
  const LogSpan whole = span->value_or(stretch);
  plan.filmed_until =
      std::clamp(room.time_of(whole.last) - plan.longest_wanted_lag, plan.from, plan.to);
  const auto ticks_in = [&](Seconds time) {
    return static_cast<Tick>(std::ceil((time * plan.origin.settings.tick_rate) - kSameInstant));
  };
  plan.on_air = {
      std::max(whole.first, stretch.first - std::min(stretch.first, ticks_in(planner.sooner()))),
      std::min(whole.last, stretch.last + ticks_in(planner.later()))};
  plan.target_seconds = survey->target_seconds;
  plan.events = std::move(survey->events);
  plan.holes = std::move(survey->holes);
  plan.coverage = std::move(survey->coverage);
  std::erase_if(plan.coverage, [&](const auto& entry) { return !plan.job.wants(entry.first); });
  if (!std::ranges::all_of(plan.holes, &Hole::is_stall)) {
    plan.notes.push_back(
        fmt::format("{} has {}. After a gap, nothing can be filmed again until the next checkpoint",
                    printable(plan.job.path), holes_in_words(plan.holes, 0)));
  }
  return plan;
}

}  // namespace camrig
