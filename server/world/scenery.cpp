#include "world/scenery.h"

#include <tuple>

#include "world/obstacles.h"

namespace camrig {

// Of answers that tie, the level's is taken, and then that of the obstacle first in order of name.

std::optional<Contact> Solids::nearest(const Vec3& point, Metres within) const {
  std::optional<Contact> best =
      scenery_->level() ? scenery_->level()->nearest(point, within) : std::nullopt;
  std::uint32_t chosen = 0;
  const auto consider = [&](std::uint32_t number, const ObstacleSolid& solid) {
    const Contact contact = solid.contact_at(point);
    if (best ? std::tie(contact.distance, number) < std::tie(best->distance, chosen)
             : contact.distance <= within) {
      best = contact;
      chosen = number;
    }
  };
  if (scenery_->has_obstacles()) {
    const Metres reach = best ? best->distance : std::max(within, 0.0);
    scenery_->obstacles().along(*tracks_, time_, ignored_, point, point, reach, consider);
  }
  return best;
}

std::optional<Hit> Solids::sweep(const Vec3& from, const Vec3& to, Metres radius) const {
  std::optional<Hit> best =
      scenery_->level() ? scenery_->level()->sweep(from, to, radius) : std::nullopt;
  std::uint32_t chosen = 0;
  const auto consider = [&](std::uint32_t number, const ObstacleSolid& solid) {
    const std::optional<Hit> hit = solid.sweep(from, to, radius);
    if (hit && (!best || std::tie(hit->fraction, number) < std::tie(best->fraction, chosen))) {
      best = hit;
      chosen = number;
    }
  };
  if (scenery_->has_obstacles() && from != to) {
    const Vec3 end = best ? from + ((to - from) * best->fraction) : to;
    scenery_->obstacles().along(*tracks_, time_, ignored_, from, end, radius, consider);
  }
  return best;
}

bool Solids::blocked(const Vec3& from, const Vec3& to) const {
  bool found = scenery_->level() && scenery_->level()->blocked(from, to);
  const auto consider = [&](std::uint32_t /*number*/, const ObstacleSolid& solid) {
    found = found || solid.blocks(from, to);
  };
  if (scenery_->has_obstacles() && !found) {
    scenery_->obstacles().along(*tracks_, time_, ignored_, from, to, 0, consider);
  }
  return found;
}

Scenery::Scenery() : obstacles_(std::make_unique<Obstacles>()) {}
Scenery::Scenery(Scenery&& other) noexcept = default;
Scenery& Scenery::operator=(Scenery&& other) noexcept = default;
Scenery::~Scenery() = default;

bool Scenery::has_obstacles() const {
  return !obstacles_->all().empty();
}

bool Scenery::is_cleared() const {
  const auto removed = [](const auto& entry) { return entry.second.removed(); };
  return level_ == nullptr && std::ranges::all_of(obstacles_->all(), removed);
}

void Scenery::hash(StateHash& hash) const {
  hash.add(level_id(), *obstacles_);
}

}  // namespace camrig
