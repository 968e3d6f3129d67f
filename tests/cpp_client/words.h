#pragma once

#include <cstdlib>
#include <iomanip>
#include <istream>

#include <camrig/client.h>

// Reads the library's types from words, field by field. Strings are quoted. A list or an optional
// starts with its length.

inline void read(std::istream& in, std::string& text) {
  in >> std::quoted(text);
}

template <typename Number>
  requires std::is_arithmetic_v<Number>
void read(std::istream& in, Number& number) {
  std::string word;
  in >> word;
  number = static_cast<Number>(std::strtod(word.c_str(), nullptr));  // Unlike >>, it reads "nan".
}

template <typename T>
T take(std::istream& in);

template <typename T>
void read(std::istream& in, std::optional<T>& value) {
  value = take<bool>(in) ? std::optional(take<T>(in)) : std::nullopt;
}

template <typename T>
void read(std::istream& in, std::vector<T>& list) {
  for (int left = take<int>(in); left > 0; --left) {
    list.push_back(take<T>(in));
  }
}

template <typename... Fields>
void read_all(std::istream& in, Fields&... fields) {
  (read(in, fields), ...);
}

inline void read_fields(std::istream& in, camrig::Vec3& v) {
  read_all(in, v.x, v.y, v.z);
}

inline void read_fields(std::istream& in, camrig::Quat& q) {
  read_all(in, q.x, q.y, q.z, q.w);
}

inline void read_fields(std::istream& in, camrig::TargetUpdate& update) {
  read(in, update.name);
  read_fields(in, update.position);
  read_all(in, update.orientation, update.teleport, update.interest);
}

inline void read_fields(std::istream& in, camrig::GameEvent& event) {
  read_all(in, event.kind, event.subject, event.other, event.time, event.priority, event.impulse,
           event.position);
}

inline void read_fields(std::istream& in, camrig::Obstacle& obstacle) {
  obstacle.shape = static_cast<camrig::Obstacle::Shape>(take<int>(in));
  read_all(in, obstacle.name, obstacle.radius, obstacle.height, obstacle.target);
  read_fields(in, obstacle.position);
  read_fields(in, obstacle.size);
  read_fields(in, obstacle.orientation);
}

inline void read_fields(std::istream& in, camrig::PlayheadChange& change) {
  read_all(in, change.back, change.time, change.source_time, change.speed, change.duration);
}

inline void read_fields(std::istream& in, camrig::PlaybackChange& change) {
  read_all(in, change.paused, change.time, change.step, change.speed, change.loop);
}

inline void read_fields(std::istream& in, camrig::Direction& direction) {
  read_all(in, direction.source, direction.subject, direction.since);
}

inline void read_fields(std::istream& in, camrig::TargetPose& target) {
  read(in, target.name);
  read_fields(in, target.position);
  read_fields(in, target.orientation);
  read(in, target.cut);
}

inline void read_fields(std::istream& in, camrig::Pose& pose) {
  read_all(in, pose.camera, pose.time, pose.fov, pose.cut, pose.rate, pose.replay);
  read_fields(in, pose.position);
  read_fields(in, pose.orientation);
  read_fields(in, pose.velocity);
  read_fields(in, pose.angular_velocity);
  read_all(in, pose.source_time, pose.local_orientation, pose.targets, pose.obstacles,
           pose.direction);
}

inline void read_fields(std::istream& in, camrig::Frame& frame) {
  read_all(in, frame.tick, frame.poses);
}

// Its type comes first, by Python's name for it.
inline void read_fields(std::istream& in, camrig::Param& param) {
  const auto type = take<std::string>(in);
  if (type == "bool") {
    param = take<bool>(in);
  } else if (type == "int") {
    param = take<int>(in);
  } else if (type == "float") {
    param = take<double>(in);
  } else if (type == "str") {
    param = take<std::string>(in);
  } else if (type == "tuple") {
    param = take<camrig::Vec3>(in);
  } else if (type == "list") {
    param = take<camrig::Param::List>(in);
  } else if (type == "dict") {
    param = take<camrig::Param::Object>(in);
  }
}

inline void read_fields(std::istream& in, camrig::Params& params) {
  for (int left = take<int>(in); left > 0; --left) {
    read_fields(in, params[take<std::string>(in)]);
  }
}

template <typename T>
T take(std::istream& in) {
  T value{};
  if constexpr (requires { read_fields(in, value); }) {
    read_fields(in, value);
  } else {
    read(in, value);
  }
  return value;
}
