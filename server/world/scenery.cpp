#include "world/scenery.h"

namespace camrig {

std::optional<Contact> Solids::nearest(const Vec3& point, Metres within) const {
  return scenery_->level() ? scenery_->level()->nearest(point, within) : std::nullopt;
}

std::optional<Hit> Solids::sweep(const Vec3& from, const Vec3& to, Metres radius) const {
  return scenery_->level() ? scenery_->level()->sweep(from, to, radius) : std::nullopt;
}

bool Solids::blocked(const Vec3& from, const Vec3& to) const {
  return scenery_->level() && scenery_->level()->blocked(from, to);
}

}  // namespace camrig
