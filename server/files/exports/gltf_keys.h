#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "math/types.h"

namespace camrig {

// One node's keys, as glTF stores them: in single precision, with times that strictly rise.
class GltfKeys {
 public:
  struct State {
    Vec3 position{};
    Quat orientation = kUnrotated;
    Radians fov = 0;
    std::uint32_t cut = 0;  // A change means that no player may blend from the state before.
  };

  using Float3 = std::array<float, 3>;
  using Float4 = std::array<float, 4>;

  // A frame that single precision cannot tell from the one before is left out.
  void add(Seconds time, const State& state);

  // These have one element for each key, and are to be interpolated linearly.
  [[nodiscard]] const std::vector<float>& times() const { return times_; }
  [[nodiscard]] const std::vector<Float3>& translations() const { return translations_; }
  [[nodiscard]] const std::vector<Float4>& rotations() const { return rotations_; }
  [[nodiscard]] const std::vector<float>& fovs() const { return fovs_; }

 private:
  void push(float time, const State& state);

  std::vector<float> times_;
  std::vector<Float3> translations_;
  std::vector<Float4> rotations_;
  std::vector<float> fovs_;
  State last_;
};

}  // namespace camrig
