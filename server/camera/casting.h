#pragma once

#include <string>
#include <vector>

#include "camera/rig.h"

namespace camrig {

// Whom a camera films: one target, a group, or nobody.
struct Casting {
  std::string target;
  std::vector<Listed> listed;
  bool everyone = false;  // The group is every target in the room.
  Vec3 pivot{};
  Seconds fade = 1.5;
  Seconds timeout = 2;

  [[nodiscard]] bool is_group() const { return everyone || !listed.empty(); }
};

// Reads `target`, `targets`, `pivot` and `members.*`.
Casting read_casting(ParamReader& params, const RigType& type);

}  // namespace camrig
