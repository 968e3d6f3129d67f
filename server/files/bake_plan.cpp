#include "files/bake_plan.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "camera/catalogue.h"
#include "files/cast.h"
#include "files/tables/event_summary.h"
#include "files/text_file.h"
#include "files/track_feeder.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

Result<Cast> cast_of(const Room& room, const TrackTable& tracks) {
  Cast cast{.of = "this bake"};
  for (const auto& camera : room.cameras().all()) {
    cast.cameras.insert(camera->name());
  }
  for (const auto& [name, track] : room.targets().tracks().all()) {
    cast.targets.insert(name);
  }
  for (const auto& [name, mover] : room.targets().movers()) {
    cast.targets.insert(name);
  }
  for (const std::string& name : tracks.targets) {
    if (!cast.targets.insert(name).second) {
      return invalid("target {} is in both the scene and the track table", quote(name));
    }
  }
  return cast;
}

Result<> check_cast(const Room& room, const TrackTable& tracks) {
  const auto cast = cast_of(room, tracks);
  CAMRIG_TRY(cast);
  if (cast->cameras.empty()) {
    return invalid("the scene has no cameras");
  }
  for (const auto& camera : room.cameras().all()) {
    CAMRIG_TRY(check_references("camera " + quote(camera->name()), camera->type().kind.table,
                                camera->params(), *cast));
  }
  for (const auto& [name, mover] : room.targets().movers()) {
    CAMRIG_TRY(
        check_references("target " + quote(name), mover.type().kind.table, mover.params(), *cast));
  }
  for (const auto& [name, history] : room.scenery().obstacles().all()) {
    if (const std::string& target = history.last_set().target;
        !target.empty() && !cast->targets.contains(target)) {
      return fail(ErrorCode::NotFound, "obstacle {}: {}", quote(name),
                  not_among("target", target, cast->of, cast->targets).value().message);
    }
  }
  return {};
}

Result<> check_driven(const InputTable& inputs, const Room& room) {
  for (const InputTrack& track : inputs.tracks) {
    if (!track.camera.empty() && room.cameras().find(track.camera) == nullptr) {
      return at_line(inputs.source_name, track.line,
                     room.cameras().not_found(track.camera).value());
    }
    if (!track.target.empty() && !room.targets().movers().contains(track.target)) {
      return at_line(
          inputs.source_name, track.line,
          invalid("the scene has no target {} with a mover", quote(track.target)).value());
    }
  }
  return {};
}

Result<> choose_cameras(const BakeJob& job, const Room& room, BakePlan& plan) {
  for (const std::string& name : job.cameras) {
    if (room.cameras().find(name) == nullptr) {
      return room.cameras().not_found(name);
    }
  }
  for (const auto& camera : room.cameras().all()) {
    if (job.cameras.empty() || std::ranges::count(job.cameras, camera->name()) > 0) {
      plan.aspects[camera->name()] = camera->lens().aspect;
    }
  }
  return {};
}

// With a whole number of ticks, every playhead lands on the same instants, the first included.
void settle_playheads(const Room& room, BakePlan& plan) {
  for (Action& action : plan.actions) {
    auto* const set = std::get_if<SetCamera>(&action);
    if (set == nullptr) {
      continue;
    }
    set->params["delay"] = 0;
    Seconds& foresight = plan.foresights[set->name];
    const auto given = set->params.find("foresight");
    if (given != set->params.end() && given->second.as<double>() != nullptr) {
      const double ticks = (*given->second.as<double>() - kSameInstant) * room.settings().tick_rate;
      foresight = room.time_of(static_cast<Tick>(std::max(std::ceil(ticks), 0.0)));
      given->second = foresight;
    }
  }
}

// A bake's room has no source clock: its own time starts where the tables do.
void settle_schedules(BakePlan& plan) {
  for (Action& action : plan.actions) {
    auto* const set = std::get_if<SetCamera>(&action);
    if (set != nullptr && set->params.contains("start")) {
      Value& start = set->params["start"];
      start = start.is_null() ? start : *start.as<double>() - plan.start;
    }
  }
}

Result<> choose_events(const BakeJob& job, const Room& room, Seconds length, BakePlan& plan) {
  const auto cast = cast_of(room, job.tracks);
  CAMRIG_TRY(cast);
  // Filming only the start of the tracks is no sign of another clock.
  const Seconds end = plan.start + std::max(length, job.tracks.duration());
  const auto summary =
      summarise_events(job.events, plan.start, end,
                       std::vector<std::string>(cast->targets.begin(), cast->targets.end()));
  CAMRIG_TRY(summary);
  plan.events = job.events.during(plan.start, end);
  plan.events_summary = *summary;
  return {};
}

Result<> settle_span(const BakeJob& job, const Room& room, BakePlan& plan) {
  const InputTable& inputs = job.inputs;
  const bool inputs_lead = job.tracks.samples.empty() && !job.duration;
  plan.start = inputs_lead ? inputs.start : job.tracks.start;
  const Seconds length =
      job.duration.value_or(inputs_lead ? inputs.end - inputs.start : job.tracks.duration());
  if (length > limits::kBakeSeconds) {
    return fail(ErrorCode::ResourceExhausted,
                "the table spans {:.6g} s, and the limit is {:g} hours. If its times are not "
                "seconds, give --time-unit or --rate; to film only the start, give --duration",
                length, limits::kBakeSeconds / 3600);
  }
  if (!inputs.tracks.empty() && (inputs.end < plan.start - kSameInstant ||
                                 inputs.start > plan.start + length + kSameInstant)) {
    return invalid(
        "{} runs from {:.3f} to {:.3f} s, but the bake from {:.3f} to {:.3f} s; they must be on "
        "the same clock",
        inputs.source_name, inputs.start, inputs.end, plan.start, plan.start + length);
  }

  const double tick_rate = room.settings().tick_rate;
  plan.fps = job.fps.value_or(tick_rate);
  const double poses =
      length * std::max(plan.fps, tick_rate) * static_cast<double>(room.cameras().all().size());
  if (poses > limits::kBakePoses) {
    return fail(ErrorCode::ResourceExhausted,
                "{:.6g} s would take {:.0f} poses, and the limit is {:.0f}; check --time-unit, or "
                "lower --fps, --tick-rate or --duration",
                length, poses, limits::kBakePoses);
  }
  plan.frames = static_cast<std::uint64_t>((length + kSameInstant) * plan.fps) + 1;
  return job.events.events.empty() ? Result<>() : choose_events(job, room, length, plan);
}

}  // namespace

Result<BakePlan> plan_bake(const BakeJob& job) {
  CAMRIG_TRY(check_settings(job.scene.settings));
  Room scratch(job.scene.settings);
  for (const Action& action : job.scene.actions) {
    CAMRIG_TRY(scratch.apply({.action = action}));
  }
  CAMRIG_TRY(check_cast(scratch, job.tracks));
  CAMRIG_TRY(check_driven(job.inputs, scratch));
  BakePlan plan{.actions = job.scene.actions};
  plan.scene_targets = scratch.targets().tracks().all().size() + scratch.targets().movers().size();
  CAMRIG_TRY(choose_cameras(job, scratch, plan));
  CAMRIG_TRY(settle_span(job, scratch, plan));
  settle_playheads(scratch, plan);
  settle_schedules(plan);
  return plan;
}

Result<Scene> scene_of_rig(const std::string& rig, Params params, Frame frame,
                           const TrackTable& tracks) {
  const auto type = find_rig(rig);
  CAMRIG_TRY(type);
  const ParamSpec* target = find_spec((*type)->kind.table, "target");
  if (target != nullptr && target->required && params["target"].is_null() &&
      params["targets"].is_null()) {
    if (tracks.targets.empty()) {
      return invalid("{} films a target, so it needs TRACKS or a scene", rig);
    }
    if (tracks.targets.size() > 1) {
      return invalid("the table has {} targets, so choose one with --set target=NAME: {}",
                     tracks.targets.size(),
                     some_of({tracks.targets.begin(), tracks.targets.end()}));
    }
    params["target"] = tracks.targets.front();
  }
  Scene scene{.frame = frame};
  scene.actions.emplace_back(
      SetCamera{.name = "camera", .rig = rig, .params = std::move(params), .frame = frame});
  CAMRIG_TRY(Room(scene.settings).apply({.action = scene.actions.front()}));
  return scene;
}

}  // namespace camrig
