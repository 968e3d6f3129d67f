#include "report/take.h"

#include "base/limits.h"
#include "camera/catalogue.h"
#include "files/bake_run.h"
#include "report/meter.h"

namespace camrig {
namespace {

// Foresight is kept, so that each camera and its twin have the same playhead.
BakePlan with_rigid_cameras(BakePlan plan) {
  for (Action& action : plan.actions) {
    if (auto* const set = std::get_if<SetCamera>(&action)) {
      const auto type = find_rig(set->rig);
      if (type && find_spec((*type)->kind.table, "smoothing") != nullptr) {
        set->params["smoothing"] = 0;
      }
      set->params.erase("max_speed");
    }
  }
  return plan;
}

std::vector<CameraMeter> meters_for(const Room& room, bool plotted) {
  std::vector<CameraMeter> meters;
  for (const auto& camera : room.cameras().all()) {
    meters.emplace_back(*camera, room.time_of(1),
                        plotted && meters.size() < limits::kReportPlottedCameras);
  }
  return meters;
}

void observe_tick(const Room& room, const Room& rigid, Seconds duration,
                  std::vector<CameraMeter>& meters) {
  for (std::size_t at = 0; at < meters.size(); ++at) {
    const Camera& camera = *room.cameras().all()[at];
    const std::optional<Pose>& pose = camera.pose();
    // Playheads differ by their foresight, so some are outside the take while others are in it.
    if (pose && pose->time > -kSameInstant && pose->time < duration + kSameInstant) {
      const std::optional<Pose>& twin = rigid.cameras().all()[at]->pose();
      meters[at].observe(camera, twin ? std::optional(twin->position) : std::nullopt);
    }
  }
}

}  // namespace

Result<Report> measure_take(const BakeJob& job, bool plotted, const ReportProgress& progress) {
  const auto plan = plan_bake(job);
  CAMRIG_TRY(plan);
  const BakePlan rigid_plan = with_rigid_cameras(*plan);
  BakeRun run(job, *plan);
  BakeRun rigid(job, rigid_plan);
  CAMRIG_TRY(run.open());
  CAMRIG_TRY(rigid.open());

  const auto frames = static_cast<double>(plan->frames);
  Report report{.start = plan->start,
                .duration = (frames - 1) / plan->fps,
                .tick_rate = job.scene.settings.tick_rate};
  std::vector<CameraMeter> meters = meters_for(run.room(), plotted);
  for (std::uint64_t frame = 0; frame < plan->frames; ++frame) {
    while (!run.has_filmed(static_cast<double>(frame) / plan->fps)) {
      CAMRIG_TRY(run.step());
      CAMRIG_TRY(rigid.step());
      observe_tick(run.room(), rigid.room(), report.duration, meters);
    }
    CAMRIG_TRY(progress(static_cast<double>(frame + 1) / frames));
  }

  for (CameraMeter& meter : meters) {
    const bool filmed = meter.has_observed();
    report.cameras.push_back(std::move(meter).finish());
    if (!filmed) {
      return never_filmed(report.cameras.back().name);
    }
  }
  return report;
}

}  // namespace camrig
