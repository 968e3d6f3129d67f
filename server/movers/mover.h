#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "math/smoother.h"
#include "params/kind.h"
#include "params/reader.h"
#include "world/controls.h"

namespace camrig {

// Where a moved target stands. It is always upright.
struct Body {
  Vec3 position{};
  Radians yaw = 0;
};

// All that a mover knows in one step.
struct Stride {
  Controls controls;
  Seconds dt = 0;
  // The body was put where it is by something else: start from there, at rest.
  bool restart = false;
  // The body is new and was given no position, so the mover may choose one.
  bool unplaced = false;
  // The level decides the body's height, so only the way along the ground counts.
  bool grounded = false;
  // Something solid kept the body from where the last step wanted it.
  bool hindered = false;
  // Of the camera that `relative_to` names, if it has a pose.
  std::optional<Radians> camera_yaw;
};

// Drives a target on the server.
class Mover {
 public:
  virtual ~Mover() = default;

  // Takes new settings. A running mover keeps its state.
  virtual void configure(ParamReader& params) = 0;
  // Where it wants the body, which scenery may not allow.
  virtual Body step(const Body& body, const Stride& stride) = 0;
  // Names all state that its parameters do not give it.
  virtual void keep(Archive& archive) = 0;

  // The name of a camera whose yaw the mover reads, or empty.
  [[nodiscard]] virtual std::string_view relative_to() const { return {}; }
};

// A row of the catalogue.
struct MoverType {
  Kind kind;  // The catalogue fills in its table.
  std::unique_ptr<Mover> (*make)() = nullptr;
};

template <typename T>
std::unique_ptr<Mover> make_mover() {
  return std::make_unique<T>();
}

// Parameters that both movers have.
double read_walking_speed(ParamReader& params);
Smoothing read_turn_smoothing(ParamReader& params);

MoverType steer_mover();
MoverType path_mover();

}  // namespace camrig
