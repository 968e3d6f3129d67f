#pragma once

#include <span>

#include "movers/mover.h"

namespace camrig {

// Every mover, each with its whole parameter table.
std::span<const MoverType> mover_catalogue();

inline Result<const MoverType*> find_mover(std::string_view name) {
  return find_kind(mover_catalogue(), "mover", name);
}

}  // namespace camrig
