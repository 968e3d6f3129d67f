#pragma once

#include <span>

#include "camera/rig.h"

namespace camrig {

// Every rig, each with its whole parameter table.
std::span<const RigType> rig_catalogue();

inline Result<const RigType*> find_rig(std::string_view name) {
  return find_kind(rig_catalogue(), "rig", name);
}

}  // namespace camrig
