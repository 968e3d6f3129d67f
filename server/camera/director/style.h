#pragma once

#include <cmath>
#include <cstddef>

#include "math/types.h"

// The parts of the `director` rig. docs/director.md explains how they choose.
namespace camrig::director {

// A director plans, and cuts, on a grid of this step.
inline constexpr Seconds kBeat = 0.2;

// How a director has been asked to work.
struct Style {
  Seconds min_shot = 0;
  Seconds max_shot = 0;
  Seconds lead = 0;
  Metres subject_height = 0;  // Also the unit in which it judges distances and speeds.
  bool own_shots = false;     // Even while it has a source to show.

  // A little over `min_shot`, so that no shot falls under it when resampled to a film's frame rate.
  [[nodiscard]] Seconds shortest() const { return min_shot + 0.05; }
  [[nodiscard]] std::size_t shortest_beats() const {
    return static_cast<std::size_t>(std::ceil(shortest() / kBeat));
  }
};

}  // namespace camrig::director
