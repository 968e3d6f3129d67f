#include "client/public_messages.h"

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig::client {
namespace {

using ProtoNumbers = google::protobuf::RepeatedField<double>;
using ProtoValue = google::protobuf::Value;

template <typename Message, typename Read>
auto read_each(const google::protobuf::RepeatedPtrField<Message>& messages, Read read) {
  std::vector<std::invoke_result_t<Read, const Message&>> list;
  list.reserve(messages.size());
  for (const Message& message : messages) {
    list.push_back(read(message));
  }
  return list;
}

// The public enums number their values as the schema does. A later release's read as `Unknown`.
template <typename Enum>
Enum known_value(int number, Enum last) {
  return number > 0 && number <= static_cast<int>(last) ? static_cast<Enum>(number) : Enum::Unknown;
}

std::optional<double> number_if(bool present, double number) {
  return present ? std::optional(number) : std::nullopt;
}

Vec3 plain_vector(const ProtoNumbers& numbers) {
  return numbers.size() == 3 ? Vec3{numbers[0], numbers[1], numbers[2]} : Vec3{};
}

std::optional<Quat> plain_rotation(const ProtoNumbers& numbers) {
  if (numbers.size() != 4) {
    return std::nullopt;
  }
  return Quat{numbers[0], numbers[1], numbers[2], numbers[3]};
}

TargetPose plain_target_pose(const v1::TargetPose& target) {
  return {.name = target.name(),
          .position = plain_vector(target.position()),
          .orientation = plain_rotation(target.orientation()).value_or(Quat{}),
          .cut = target.cut()};
}

Obstacle plain_obstacle(const v1::Obstacle& obstacle) {
  return {.name = obstacle.name(),
          .shape = known_value(obstacle.shape(), Obstacle::Shape::Capsule),
          .position = plain_vector(obstacle.position()),
          .orientation = plain_rotation(obstacle.orientation()).value_or(Quat{}),
          .size = plain_vector(obstacle.size()),
          .radius = obstacle.radius(),
          .height = obstacle.height(),
          .target = obstacle.target()};
}

Direction plain_direction(const v1::Direction& direction) {
  return {.source = direction.source(),
          .framing = direction.framing(),
          .subject = direction.subject(),
          .other = direction.other(),
          .reason = known_value(direction.reason(), Direction::Reason::ViewLost),
          .event = direction.event(),
          .since = direction.since()};
}

Pose plain_pose(const v1::Pose& pose) {
  return {.camera = pose.camera(),
          .time = pose.time(),
          .position = plain_vector(pose.position()),
          .orientation = plain_rotation(pose.orientation()).value_or(Quat{}),
          .fov = pose.fov(),
          .cut = pose.cut(),
          .status = known_value(pose.status(), Pose::Status::TargetLost),
          .velocity = plain_vector(pose.velocity()),
          .angular_velocity = plain_vector(pose.angular_velocity()),
          .rate = pose.rate(),
          .replay = pose.replay(),
          .source_time = number_if(pose.has_source_time(), pose.source_time()),
          .driver = pose.driver(),
          .input_sequence = pose.input_sequence(),
          .targets = read_each(pose.targets(), plain_target_pose),
          .local_orientation = plain_rotation(pose.local_orientation()),
          .direction = pose.has_direction() ? std::optional(plain_direction(pose.direction()))
                                            : std::nullopt,
          .obstacles = read_each(pose.obstacles(), plain_obstacle)};
}

Timeline::Cut plain_cut(const v1::Cut& cut) {
  return {.time = cut.time(),
          .direction =
              cut.has_direction() ? std::optional(plain_direction(cut.direction())) : std::nullopt};
}

Timeline::Span plain_span(const v1::Span& span) {
  return {.start = span.start(), .end = span.end()};
}

GameEvent plain_event(const v1::Event& event) {
  return {.kind = event.kind(),
          .subject = event.subject(),
          .other = event.other(),
          .time = event.time(),
          .priority = event.has_priority() ? event.priority() : 1,
          .impulse = event.impulse(),
          .position = event.position().empty() ? std::nullopt
                                               : std::optional(plain_vector(event.position()))};
}

Params plain_params(const google::protobuf::Struct& written);

Param plain_param(const ProtoValue& value) {
  switch (value.kind_case()) {
    case ProtoValue::kBoolValue:
      return value.bool_value();
    case ProtoValue::kNumberValue:
      return value.number_value();
    case ProtoValue::kStringValue:
      return value.string_value();
    case ProtoValue::kListValue:
      return read_each(value.list_value().values(), plain_param);
    case ProtoValue::kStructValue:
      return plain_params(value.struct_value());
    default:
      return {};
  }
}

Params plain_params(const google::protobuf::Struct& written) {
  Params params;
  for (const auto& [name, value] : written.fields()) {
    params.emplace(name, plain_param(value));
  }
  return params;
}

CameraInfo plain_camera(const v1::CameraInfo& camera) {
  return {.name = camera.name(),
          .rig = camera.rig(),
          .params = plain_params(camera.params()),
          .pose = camera.has_pose() ? std::optional(plain_pose(camera.pose())) : std::nullopt,
          .recorded = camera.recorded(),
          .own = camera.own()};
}

TargetInfo plain_target(const v1::TargetInfo& target) {
  return {.name = target.name(),
          .mover = target.mover(),
          .params = plain_params(target.params()),
          .position = plain_vector(target.position()),
          .age = target.age()};
}

Parameter plain_parameter(const v1::Parameter& parameter) {
  return {.name = parameter.name(),
          .type = known_value(parameter.type(), Parameter::Type::List),
          .unit = parameter.unit(),
          .help = parameter.help(),
          .default_value = plain_param(parameter.default_value()),
          .required = parameter.required(),
          .min = number_if(parameter.has_min(), parameter.min()),
          .max = number_if(parameter.has_max(), parameter.max()),
          .usual_min = number_if(parameter.has_usual_min(), parameter.usual_min()),
          .usual_max = number_if(parameter.has_usual_max(), parameter.usual_max()),
          .choices = {parameter.choices().begin(), parameter.choices().end()},
          .fields = read_each(parameter.fields(), plain_parameter)};
}

Kind plain_kind(const v1::Kind& kind) {
  return {.name = kind.name(),
          .summary = kind.summary(),
          .parameters = read_each(kind.parameters(), plain_parameter),
          .inputs = {kind.inputs().begin(), kind.inputs().end()}};
}

ServerError::Code public_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::InvalidArgument:
      return ServerError::Code::InvalidArgument;
    case ErrorCode::NotFound:
      return ServerError::Code::NotFound;
    case ErrorCode::FailedPrecondition:
      return ServerError::Code::FailedPrecondition;
    case ErrorCode::ResourceExhausted:
      return ServerError::Code::ResourceExhausted;
    case ErrorCode::Unavailable:
      return ServerError::Code::Unavailable;
    case ErrorCode::Unauthenticated:
      return ServerError::Code::Unauthenticated;
    case ErrorCode::PermissionDenied:
      return ServerError::Code::PermissionDenied;
  }
  return ServerError::Code::Unknown;
}

void write_plain(const Vec3& v, ProtoNumbers& written) {
  const auto axes = {v.x, v.y, v.z};
  written.Assign(axes.begin(), axes.end());
}

void write_plain(const Quat& q, ProtoNumbers& written) {
  const auto parts = {q.x, q.y, q.z, q.w};
  written.Assign(parts.begin(), parts.end());
}

Result<> write_param(std::string_view name, const Param& param, int depth, ProtoValue& written) {
  if (depth > limits::kNestingDepth) {
    return invalid_field(name, "is nested more than {} deep", limits::kNestingDepth);
  }
  if (const auto* const flag = std::get_if<bool>(&param.value)) {
    written.set_bool_value(*flag);
  } else if (const auto* const number = std::get_if<double>(&param.value)) {
    written.set_number_value(*number);
  } else if (const auto* const text = std::get_if<std::string>(&param.value)) {
    CAMRIG_TRY(check_text(name, *text));
    written.set_string_value(*text);
  } else if (const auto* const list = std::get_if<Param::List>(&param.value)) {
    google::protobuf::ListValue& items = *written.mutable_list_value();
    for (const Param& item : *list) {
      CAMRIG_TRY(write_param(name, item, depth + 1, *items.add_values()));
    }
  } else if (const auto* const object = std::get_if<Param::Object>(&param.value)) {
    auto& fields = *written.mutable_struct_value()->mutable_fields();
    for (const auto& [key, field] : *object) {
      CAMRIG_TRY(check_text(name, key));
      CAMRIG_TRY(write_param(name, field, depth + 1, fields[key]));
    }
  } else {
    written.set_null_value(google::protobuf::NULL_VALUE);
  }
  return {};
}

}  // namespace

ServerError to_public(const Error& error) {
  return {.code = public_code(error.code),
          .message = error.message,
          .field = error.field,
          .limit = error.limit};
}

Frame to_public(const v1::Frame& frame) {
  const auto plain_frame = [](const v1::Frame& each) {
    return Frame{.tick = each.tick(), .poses = read_each(each.poses(), plain_pose)};
  };
  Frame batch = plain_frame(frame);
  batch.earlier = read_each(frame.earlier(), plain_frame);
  return batch;
}

Description to_public(const v1::Description& description) {
  return {.room = description.room(),
          .tick_rate = description.tick_rate(),
          .tick = description.tick(),
          .cameras = read_each(description.cameras(), plain_camera),
          .targets = read_each(description.targets(), plain_target),
          .rigs = read_each(description.rigs(), plain_kind),
          .movers = read_each(description.movers(), plain_kind),
          .rooms = {description.rooms().begin(), description.rooms().end()},
          .level = description.level(),
          .obstacles = read_each(description.obstacles(), plain_obstacle),
          .history = description.history(),
          .playback = description.has_playback() ? std::optional(to_public(description.playback()))
                                                 : std::nullopt};
}

Playback to_public(const v1::Playback& playback) {
  return {.time = playback.time(),
          .paused = playback.paused(),
          .speed = playback.speed(),
          .loop = playback.loop(),
          .start = playback.start(),
          .end = playback.end()};
}

Timeline to_public(const v1::Timeline& timeline) {
  return {.start = timeline.start(),
          .end = timeline.end(),
          .cuts = read_each(timeline.cuts(), plain_cut),
          .events = read_each(timeline.events(), plain_event),
          .gaps = read_each(timeline.gaps(), plain_span),
          .unix_time = number_if(timeline.has_unix_time(), timeline.unix_time())};
}

Recording to_public(const v1::Recording& recording) {
  return {.active = recording.active(),
          .file = recording.file(),
          .fault = recording.fault(),
          .gaps = recording.gaps()};
}

Result<> check_text(std::string_view field, std::string_view text) {
  if (!is_printable(text)) {
    return invalid_field(field, "must be UTF-8 with no control characters, not {}", quote(text));
  }
  return {};
}

Result<> write_params(const Params& params, google::protobuf::Struct& written) {
  for (const auto& [name, param] : params) {
    CAMRIG_TRY(check_text("params", name));
    CAMRIG_TRY(write_param(name, param, 1, (*written.mutable_fields())[name]));
  }
  return {};
}

Result<> write_update(const TargetUpdate& update, v1::TargetUpdate& written) {
  CAMRIG_TRY(check_name("name", update.name));
  written.set_name(update.name);
  write_plain(update.position, *written.mutable_position());
  if (update.orientation) {
    write_plain(*update.orientation, *written.mutable_orientation());
  }
  written.set_teleport(update.teleport);
  if (update.interest) {
    written.set_interest(*update.interest);
  }
  return {};
}

Result<> write_game_event(const GameEvent& event, v1::Event& written) {
  CAMRIG_TRY(check_name("kind", event.kind));
  CAMRIG_TRY(check_text("subject", event.subject));
  CAMRIG_TRY(check_text("other", event.other));
  written.set_kind(event.kind);
  written.set_subject(event.subject);
  written.set_other(event.other);
  if (event.time) {
    written.set_time(*event.time);
  }
  written.set_priority(event.priority);
  written.set_impulse(event.impulse);
  if (event.position) {
    write_plain(*event.position, *written.mutable_position());
  }
  return {};
}

Result<> write_plain_obstacle(const Obstacle& obstacle, v1::Obstacle& written) {
  CAMRIG_TRY(check_name("name", obstacle.name));
  CAMRIG_TRY(check_text("target", obstacle.target));
  written.set_name(obstacle.name);
  written.set_shape(static_cast<v1::Obstacle::Shape>(obstacle.shape));
  write_plain(obstacle.position, *written.mutable_position());
  write_plain(obstacle.orientation, *written.mutable_orientation());
  if (obstacle.size != Vec3{}) {
    write_plain(obstacle.size, *written.mutable_size());
  }
  written.set_radius(obstacle.radius);
  written.set_height(obstacle.height);
  written.set_target(obstacle.target);
  return {};
}

}  // namespace camrig::client
