#pragma once

#include <optional>

#include "world/contact.h"
#include "world/obstacle.h"

namespace camrig {

// Every shape of obstacle is a box grown by a radius: a capsule's box is a line, and a sphere's a
// point.
struct ObstacleSolid {
  static ObstacleSolid of(const Obstacle& obstacle);

  // Fills in the place and the measures of `obstacle`, as its shape has them.
  void describe(Obstacle& obstacle) const;

  // How far it reaches from its centre: along each of the world's axes, and turned any way.
  [[nodiscard]] Vec3 extent() const;
  [[nodiscard]] Metres reach() const { return glm::length(half_size) + radius; }

  // As those of `Solids`.
  [[nodiscard]] Contact contact_at(const Vec3& point) const;
  [[nodiscard]] std::optional<Hit> sweep(const Vec3& from, const Vec3& to,
                                         Metres sphere_radius) const;
  [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;

  Vec3 position{};
  Quat orientation = kUnrotated;
  Vec3 half_size{};
  Metres radius = 0;
};

ObstacleSolid solid_between(const ObstacleSolid& from, const ObstacleSolid& to, double fraction);

}  // namespace camrig
