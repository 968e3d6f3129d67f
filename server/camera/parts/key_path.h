#pragma once

#include <array>
#include <optional>
#include <vector>

#include "camera/parts/key_curve.h"
#include "params/reader.h"

namespace camrig {

// What a key looks at.
enum class Regard : std::uint8_t { Rotation, Point, Subject };

struct Key {
  Seconds time = 0;
  Vec3 position{};
  Regard regard = Regard::Subject;
  Radians yaw = 0;  // This and `pitch` are for `Regard::Rotation`.
  Radians pitch = 0;
  Radians roll = 0;
  Vec3 look_at{};  // For `Regard::Point`.
  std::optional<Degrees> fov;
  Pacing pacing = Pacing::Smooth;  // Of the leg that starts here.
};

// Reads `keys`, and puts them in order of time.
std::vector<Key> read_keys(ParamReader& params);

// A camera's way through its keys.
class KeyPath {
 public:
  struct Place {
    std::size_t leg = 0;
    Regard from = Regard::Subject;
    Regard to = Regard::Subject;
    double handover = 0;  // From 0 to 1 along the leg, for when those two differ.
    Vec3 position{};
    Vec3 look_at{};
    Radians yaw = 0;
    Radians pitch = 0;
    Radians roll = 0;
    Degrees fov = 0;  // 0 if no key has one.
  };

  // There must be a key. A `closed` path goes on from its last key to its first, in `closing` or
  // else the mean time of its legs. If those two keys are the same, it is closed already.
  KeyPath(std::vector<Key> keys, bool closed, std::optional<Seconds> closing);

  [[nodiscard]] Seconds start() const { return legs_.front().start; }
  [[nodiscard]] Seconds end() const { return legs_.back().start + legs_.back().length; }

  // Times beyond the ends give the ends.
  [[nodiscard]] Place at(Seconds time) const;

 private:
  std::vector<Leg> legs_;
  std::vector<Regard> regards_;
  std::array<KeyCurve, 3> position_;
  std::array<KeyCurve, 3> look_at_;
  KeyCurve yaw_;
  KeyCurve pitch_;
  KeyCurve roll_;
  KeyCurve fov_;
};

}  // namespace camrig
