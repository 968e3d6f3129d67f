#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "math/types.h"
#include "world/controls.h"

namespace camrig {

enum class PoseStatus : std::uint8_t { Tracking, Holding, TargetLost };

// Why a director chose a shot. `Direction.Reason` in camrig.proto explains each.
enum class CutReason : std::uint8_t {
  Opening,
  Take,
  Event,
  Interest,
  Variety,
  SubjectGone,
  ViewLost
};

// A director's present shot. `Direction` in camrig.proto explains each field.
struct Direction {
  std::string source;
  std::string framing;
  std::string subject;
  std::string other;
  CutReason reason = CutReason::Opening;
  std::string event;
  Seconds since = 0;

  void keep(Archive& archive) {
    archive.keep(source, framing, subject, other, reason, event, since);
  }
};

inline void keep_direction(std::shared_ptr<const Direction>& direction, Archive& archive) {
  std::optional<Direction> kept = direction ? std::optional(*direction) : std::nullopt;
  archive.keep(kept);
  if (archive.is_loading()) {
    direction = kept ? std::make_shared<const Direction>(*kept) : nullptr;
  }
}

// What a camera shows at one tick. `Pose` in camrig.proto explains each field.
struct Pose {
  Seconds time = 0;
  Vec3 position{};
  Quat orientation = kUnrotated;
  Degrees fov_degrees = 0;
  std::uint32_t cut = 0;
  PoseStatus status = PoseStatus::Tracking;
  bool replay = false;
  Vec3 velocity{};
  Vec3 angular_velocity{};  // Radians a second, about world axes.
  double rate = 1;
  std::optional<Seconds> source_time;
  ClientId driver = 0;
  std::uint32_t input_sequence = 0;
  std::optional<Quat> local_orientation;
  std::shared_ptr<const Direction> direction;  // Null, except on a director.

  void show_time_of(const Pose& other) {
    time = other.time;
    source_time = other.source_time;
    rate = other.rate;
    replay = other.replay;
  }

  void keep(Archive& archive) {
    archive.keep(time, position, orientation, fov_degrees, cut, status, velocity, angular_velocity,
                 rate, replay, source_time, driver, input_sequence, local_orientation);
    keep_direction(direction, archive);
  }
};

}  // namespace camrig
