#pragma once

#include <iomanip>
#include <sstream>

#include <camrig/client.h>

// One of the library's values as JSON, under the protocol's names. Enums are numbers.
struct Json {
  std::string text;

  static Json join(char open, const std::vector<std::string>& items, char close) {
    std::string joined;
    for (const std::string& item : items) {
      joined += (joined.empty() ? "" : ",") + item;
    }
    return {open + joined + close};
  }

  static Json object(std::initializer_list<std::pair<std::string, Json>> fields) {
    std::vector<std::string> items;
    for (const auto& [name, value] : fields) {
      items.push_back(of(name).text + ':' + value.text);
    }
    return join('{', items, '}');
  }

  static Json of(std::monostate /*nothing*/) { return {"null"}; }
  static Json of(bool flag) { return {flag ? "true" : "false"}; }

  static Json of(const std::string& string) {
    std::ostringstream out;
    out << std::quoted(string);
    return {out.str()};
  }

  template <typename Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  static Json of(Number number) {
    std::ostringstream out;
    out << std::setprecision(17) << static_cast<double>(number);
    return {out.str()};
  }

  template <typename T>
  static Json of(const std::optional<T>& value) {
    return value ? of(*value) : Json{"null"};
  }

  template <typename T>
  static Json of(const std::vector<T>& list) {
    std::vector<std::string> items;
    for (const T& item : list) {
      items.push_back(of(item).text);
    }
    return join('[', items, ']');
  }

  template <typename T>
  static Json of(const camrig::Reply<T>& reply) {
    return reply ? object({{"value", of(reply.value)}}) : object({{"error", of(reply.error)}});
  }

  static Json of(const camrig::Vec3& v) { return of(std::vector{v.x, v.y, v.z}); }
  static Json of(const camrig::Quat& q) { return of(std::vector{q.x, q.y, q.z, q.w}); }

  static Json of(const camrig::Frame& frame) {
    return object({{"tick", of(frame.tick)},
                   {"time", of(frame.poses.at(0).time)},
                   {"earlier", of(frame.earlier.size())}});
  }

  static Json of(const camrig::Param& param) {
    return std::visit([](const auto& value) { return of(value); }, param.value);
  }

  static Json of(const camrig::Params& params) {
    std::vector<std::string> items;
    for (const auto& [name, value] : params) {
      items.push_back(of(name).text + ':' + of(value).text);
    }
    return join('{', items, '}');
  }

  static Json of(const camrig::ServerError& error) {
    return object(
        {{"code", of(error.code)}, {"message", of(error.message)}, {"field", of(error.field)}});
  }

  static Json of(const camrig::TargetPose& target) {
    return object({{"name", of(target.name)},
                   {"position", of(target.position)},
                   {"orientation", of(target.orientation)},
                   {"cut", of(target.cut)}});
  }

  static Json of(const camrig::Obstacle& obstacle) {
    return object({{"name", of(obstacle.name)},
                   {"shape", of(obstacle.shape)},
                   {"position", of(obstacle.position)},
                   {"orientation", of(obstacle.orientation)},
                   {"size", of(obstacle.size)},
                   {"radius", of(obstacle.radius)},
                   {"height", of(obstacle.height)}});
  }

  static Json of(const camrig::Direction& shot) {
    return object({{"source", of(shot.source)},
                   {"subject", of(shot.subject)},
                   {"reason", of(shot.reason)},
                   {"event", of(shot.event)},
                   {"since", of(shot.since)}});
  }

  static Json of(const camrig::Pose& pose) {
    return object({{"camera", of(pose.camera)},
                   {"time", of(pose.time)},
                   {"position", of(pose.position)},
                   {"orientation", of(pose.orientation)},
                   {"fov", of(pose.fov)},
                   {"cut", of(pose.cut)},
                   {"status", of(pose.status)},
                   {"rate", of(pose.rate)},
                   {"replay", of(pose.replay)},
                   {"sourceTime", of(pose.source_time)},
                   {"driver", of(pose.driver)},
                   {"inputSequence", of(pose.input_sequence)},
                   {"targets", of(pose.targets)},
                   {"localOrientation", of(pose.local_orientation)},
                   {"obstacles", of(pose.obstacles)},
                   {"direction", of(pose.direction)},
                   {"extrapolated", of(pose.extrapolated)}});
  }

  static Json of(const camrig::GameEvent& event) {
    return object({{"time", of(event.time)},
                   {"kind", of(event.kind)},
                   {"subject", of(event.subject)},
                   {"other", of(event.other)},
                   {"priority", of(event.priority)},
                   {"impulse", of(event.impulse)},
                   {"position", of(event.position)}});
  }

  static Json of(const camrig::Timeline::Cut& cut) {
    return object({{"time", of(cut.time)}, {"direction", of(cut.direction)}});
  }

  static Json of(const camrig::Timeline::Span& span) {
    return object({{"start", of(span.start)}, {"end", of(span.end)}});
  }

  static Json of(const camrig::Timeline& timeline) {
    return object({{"start", of(timeline.start)},
                   {"end", of(timeline.end)},
                   {"cuts", of(timeline.cuts)},
                   {"events", of(timeline.events)},
                   {"gaps", of(timeline.gaps)},
                   {"unixTime", of(timeline.unix_time)}});
  }

  static Json of(const camrig::Playback& playback) {
    return object({{"time", of(playback.time)},
                   {"paused", of(playback.paused)},
                   {"speed", of(playback.speed)},
                   {"loop", of(playback.loop)},
                   {"start", of(playback.start)},
                   {"end", of(playback.end)}});
  }

  static Json of(const camrig::Recording& recording) {
    return object({{"active", of(recording.active)},
                   {"file", of(recording.file)},
                   {"fault", of(recording.fault)},
                   {"gaps", of(recording.gaps)}});
  }

  static Json of(const camrig::Latency& latency) {
    return object({{"roundTrip", of(latency.round_trip)}, {"roomTime", of(latency.room_time)}});
  }

  static Json of(const camrig::CameraInfo& camera) {
    return object({{"name", of(camera.name)},
                   {"rig", of(camera.rig)},
                   {"params", of(camera.params)},
                   {"recorded", of(camera.recorded)},
                   {"own", of(camera.own)}});
  }

  static Json of(const camrig::TargetInfo& target) {
    return object({{"name", of(target.name)},
                   {"mover", of(target.mover)},
                   {"params", of(target.params)},
                   {"position", of(target.position)}});
  }

  static Json of(const camrig::Parameter& parameter) {
    return object({{"name", of(parameter.name)},
                   {"type", of(parameter.type)},
                   {"unit", of(parameter.unit)},
                   {"help", of(parameter.help)},
                   {"defaultValue", of(parameter.default_value)},
                   {"required", of(parameter.required)},
                   {"min", of(parameter.min)},
                   {"max", of(parameter.max)},
                   {"usualMin", of(parameter.usual_min)},
                   {"usualMax", of(parameter.usual_max)},
                   {"choices", of(parameter.choices)},
                   {"fields", of(parameter.fields)}});
  }

  static Json of(const camrig::Kind& kind) {
    return object({{"name", of(kind.name)},
                   {"summary", of(kind.summary)},
                   {"parameters", of(kind.parameters)},
                   {"inputs", of(kind.inputs)}});
  }

  static Json of(const camrig::Description& room) {
    return object({{"room", of(room.room)},
                   {"cameras", of(room.cameras)},
                   {"targets", of(room.targets)},
                   {"obstacles", of(room.obstacles)},
                   {"hasLevel", of(room.level != 0)},
                   {"history", of(room.history)},
                   {"playback", of(room.playback)},
                   {"rigs", of(room.rigs)},
                   {"movers", of(room.movers)}});
  }
};
