#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "camrig/messages.h"

namespace camrig::inline api {

// Turns frames that arrive unevenly into a smooth pose at any instant. It runs `buffer` seconds
// behind the stream, never interpolates across a cut, and extrapolates by at most 0.25 s.
// It reads no clock: `arrival` and `now` are seconds on any one steady clock.
// A `Client` has one of its own.
class Sampler {
 public:
  explicit Sampler(double tick_rate, double buffer = 0.1);
  Sampler(Sampler&& other) noexcept;
  Sampler& operator=(Sampler&& other) noexcept;
  ~Sampler();

  // Stays further behind than `buffer`, to suit these fields of an accepted `Subscribe`.
  void pace(double pose_rate, double batch_time, bool udp, double now);

  // Frames may come late, repeated, in parts or in batches.
  void add(const Frame& frame, double arrival);

  // Nothing until a pose of that camera has come.
  [[nodiscard]] std::optional<Pose> sample(std::string_view camera, double now) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace camrig::inline api
