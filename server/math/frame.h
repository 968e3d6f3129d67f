#pragma once

#include <array>
#include <span>
#include <string_view>

#include "base/result.h"
#include "math/types.h"

namespace camrig {

// A coordinate convention that a client, scene or file is written in. `*_in` converts to the
// program's own convention and `*_out` from it. The default, gltf, changes no bit either way.
class Frame {
 public:
  Frame() = default;

  // Letter case is ignored.
  static Result<Frame> named(std::string_view name);
  static std::span<const Frame> all();

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view length_unit() const;

  [[nodiscard]] Metres length_in(double length) const;
  [[nodiscard]] double length_out(Metres length) const;

  // Positions, offsets and velocities.
  [[nodiscard]] Vec3 point_in(const Vec3& point) const;
  [[nodiscard]] Vec3 point_out(const Vec3& point) const;

  // Vectors that have no unit.
  [[nodiscard]] Vec3 direction_in(const Vec3& direction) const;
  [[nodiscard]] Vec3 direction_out(const Vec3& direction) const;

  [[nodiscard]] Quat rotation_in(const Quat& rotation) const;
  [[nodiscard]] Quat rotation_out(const Quat& rotation) const;

  // -1 for a left-handed frame, where yaws and rotation vectors change sign; otherwise 1.
  [[nodiscard]] double handedness() const;

  auto operator<=>(const Frame&) const = default;

 private:
  explicit constexpr Frame(std::size_t row) : row_(row) {}

  std::size_t row_ = 0;
};

}  // namespace camrig
