#include "wire/description.h"

#include "camera/catalogue.h"
#include "camrig/v1/camrig.pb.h"
#include "movers/catalogue.h"
#include "wire/numbers.h"
#include "wire/poses.h"
#include "wire/scenery.h"
#include "wire/values.h"
#include "world/obstacles.h"

namespace camrig {
namespace {

v1::Parameter::Type wire_type(ParamType type) {
  switch (type) {
    case ParamType::Number:
      return v1::Parameter::NUMBER;
    case ParamType::Boolean:
      return v1::Parameter::BOOLEAN;
    case ParamType::Choice:
      return v1::Parameter::CHOICE;
    case ParamType::Target:
      return v1::Parameter::TARGET;
    case ParamType::Camera:
      return v1::Parameter::CAMERA;
    case ParamType::Vector:
      return v1::Parameter::VECTOR;
    case ParamType::Points:
      return v1::Parameter::POINTS;
    case ParamType::List:
      return v1::Parameter::LIST;
  }
  return v1::Parameter::UNKNOWN;
}

void describe_parameter(const ParamSpec& spec, Frame frame, v1::Parameter& out) {
  out.set_name(std::string(spec.name));
  out.set_type(wire_type(spec.type));
  out.set_unit(unit_text(spec, frame));
  out.set_help(std::string(spec.help));
  write_value(in_frame(spec, spec.fallback, frame), *out.mutable_default_value());
  out.set_required(spec.required);
  if (spec.range.min < spec.range.max) {
    const Range range = in_frame(spec, spec.range, frame);
    const Range usual = in_frame(spec, spec.usual, frame);
    out.set_min(range.min);
    out.set_max(range.max);
    out.set_usual_min(usual.min);
    out.set_usual_max(usual.max);
  }
  for (const std::string_view choice : spec.choices) {
    out.add_choices(std::string(choice));
  }
  for (const ParamSpec& field : spec.fields) {
    describe_parameter(field, frame, *out.add_fields());
  }
}

void describe_kind(const Kind& kind, Frame frame, v1::Kind& out) {
  out.set_name(std::string(kind.name));
  out.set_summary(std::string(kind.summary));
  for (const ParamSpec& spec : kind.table) {
    describe_parameter(spec, frame, *out.add_parameters());
  }
  for (const std::string_view input : kind.inputs) {
    out.add_inputs(std::string(input));
  }
}

void describe_feed(const FeedCounts& counts, v1::FeedCounts& out) {
  out.set_samples(counts.samples);
  out.set_repeats(counts.repeats);
  out.set_outliers(counts.outliers);
  out.set_teleports(counts.teleports);
  out.set_gaps(counts.gaps);
  out.set_reordered(counts.reordered);
  out.set_dropped(counts.dropped);
}

void describe_targets(const Room& room, Frame frame, v1::Description& out) {
  // A mover that has not yet had a tick has no track, so the two lists are merged.
  std::map<std::string_view, v1::TargetInfo> infos;
  for (const auto& [name, track] : room.targets().tracks().all()) {
    if (!track.removed()) {
      v1::TargetInfo& info = infos[name];
      set_numbers(*info.mutable_position(), frame.point_out(track.newest().position) + 0.0);
      info.set_age(std::max(room.time_of(room.tick()) - track.newest().time, 0.0));
      if (const FeedCounts* counts = room.targets().tracks().counts_of(name)) {
        describe_feed(*counts, *info.mutable_feed());
      }
    }
  }
  for (const auto& [name, target] : room.targets().movers()) {
    v1::TargetInfo& info = infos[name];
    info.set_mover(std::string(target.type().kind.name));
    write_params(in_frame(target.type().kind, target.params(), frame), *info.mutable_params());
  }
  for (auto& [name, info] : infos) {
    info.set_name(std::string(name));
    *out.add_targets() = std::move(info);
  }
}

}  // namespace

void describe_camera(const Camera& camera, Frame frame, v1::CameraInfo& out) {
  const Kind& kind = camera.type().kind;
  out.set_name(camera.name());
  out.set_rig(std::string(kind.name));
  write_params(in_frame(kind, camera.params(), frame), *out.mutable_params());
}

void describe_room(const Room& room, Frame frame, v1::Description& out) {
  describe_world(room, frame, out);
  out.set_tick(room.tick());
  for (const auto& camera : room.cameras().all()) {
    v1::CameraInfo& info = *out.add_cameras();
    describe_camera(*camera, frame, info);
    if (const std::optional<Pose>& pose = camera->pose()) {
      write_pose(camera->name(), *pose, frame, *info.mutable_pose());
    }
  }
}

void describe_world(const Room& room, Frame frame, v1::Description& out) {
  out.set_tick_rate(room.settings().tick_rate);
  out.set_history(room.settings().history);
  describe_targets(room, frame, out);
  out.set_level(room.scenery().level_id());
  for (const auto& [name, history] : room.scenery().obstacles().all()) {
    if (!history.removed()) {
      write_obstacle(history.last_set(), frame, *out.add_obstacles());
    }
  }
}

void describe_catalogue(Frame frame, v1::Description& out) {
  for (const RigType& type : rig_catalogue()) {
    describe_kind(type.kind, frame, *out.add_rigs());
  }
  for (const MoverType& type : mover_catalogue()) {
    describe_kind(type.kind, frame, *out.add_movers());
  }
}

}  // namespace camrig
