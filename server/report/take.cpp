#include "report/take.h"

#include <algorithm>

#include "base/limits.h"
#include "camera/catalogue.h"
#include "files/bake_run.h"
#include "report/meter.h"

namespace camrig {
namespace {

BakePlan with_rigid_cameras(BakePlan plan) {
  for (Action& action : plan.actions) {
    auto* const set = std::get_if<SetCamera>(&action);
    if (const auto type = find_rig(set != nullptr ? set->rig : ""); type && set != nullptr) {
      make_rigid(**type, set->params);
    }
  }
  return plan;
}

// On the room's clock.
std::vector<Event> events_to_catch(const BakePlan& plan, Seconds before) {
  std::vector<Event> events;
  for (Event event : plan.events) {
    event.time -= plan.start;
    if (is_to_be_caught(event) && event.time < before - kSameInstant) {
      events.push_back(std::move(event));
    }
  }
  return events;
}

struct MeteredCamera {
  const Camera* camera = nullptr;
  const Camera* twin = nullptr;  // Null for a director.
  CameraMeter meter;

  void observe(const Room& room, Seconds duration) {
    const std::optional<Pose>& pose = camera->pose();
    // Playheads differ by their foresight, so some are outside the take while others are in it.
    if (!pose || pose->time <= -kSameInstant || pose->time >= duration + kSameInstant) {
      return;
    }
    const auto position = [](const std::optional<Pose>& it) {
      return it ? std::optional(it->position) : std::nullopt;
    };
    meter.observe(room, *camera, *pose, pose->time,
                  twin != nullptr ? position(twin->pose()) : std::nullopt);
  }
};

std::vector<MeteredCamera> meters_for(const BakePlan& plan, const Room& room, const Room& rigid,
                                      std::span<const Event> events, bool plotted) {
  std::vector<MeteredCamera> meters;
  for (const auto& [name, aspect] : plan.aspects) {
    const Camera& camera = *room.cameras().find(name);
    meters.push_back({&camera, camera.type().directs ? nullptr : rigid.cameras().find(name),
                      CameraMeter(name, camera.type().kind.name, events, room.time_of(1),
                                  plotted && meters.size() < limits::kReportPlottedCameras)});
  }
  return meters;
}

}  // namespace

// Foresight is kept, so that each camera and its twin have the same playhead.
void make_rigid(const RigType& type, Params& params) {
  if (find_spec(type.kind.table, "smoothing") != nullptr) {
    params["smoothing"] = 0;
  }
  params.erase("max_speed");
  // A director's twin would choose other shots, so there is nothing to learn from running it.
  if (type.directs) {
    params["enabled"] = false;
  }
}

bool is_to_be_caught(const Event& event) {
  return event.priority > 0 && (!event.subject.empty() || !event.other.empty());
}

Result<Report> measure_take(const BakeJob& job, const BakePlan& plan, bool plotted,
                            const ReportProgress& progress) {
  const BakePlan rigid_plan = with_rigid_cameras(plan);
  BakeRun run(job, plan);
  BakeRun rigid(job, rigid_plan);
  CAMRIG_TRY(run.open());
  CAMRIG_TRY(rigid.open());

  const auto frames = static_cast<double>(plan.frames);
  Report report{.start = plan.start,
                .duration = (frames - 1) / plan.fps,
                .tick_rate = job.scene.settings.tick_rate};
  report.events = events_to_catch(plan, frames / plan.fps);
  auto meters = meters_for(plan, run.room(), rigid.room(), report.events, plotted);
  for (std::uint64_t frame = 0; frame < plan.frames; ++frame) {
    while (!run.has_filmed(static_cast<double>(frame) / plan.fps)) {
      CAMRIG_TRY(run.step());
      CAMRIG_TRY(rigid.step());
      for (MeteredCamera& metered : meters) {
        metered.observe(run.room(), report.duration);
      }
    }
    CAMRIG_TRY(progress(static_cast<double>(frame + 1) / frames));
  }

  for (MeteredCamera& metered : meters) {
    if (!metered.meter.has_observed()) {
      return never_filmed(metered.camera->name());
    }
    report.cameras.push_back(std::move(metered.meter).finish());
  }
  report.events.resize(std::min(report.events.size(), limits::kReportEvents));
  return report;
}

}  // namespace camrig
