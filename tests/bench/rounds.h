#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "figures.h"

namespace camrig::bench {

inline constexpr std::size_t kRoundCount = 3;

// A round measures both a cost and its baseline, so that they meet the same machine. Each row comes
// from the round that has its median ratio, or with no baseline its median cost.
inline Result<Figures> median_of_rounds(const std::function<Result<Figures>()>& measure) {
  std::array<Figures, kRoundCount> rounds;
  for (Figures& round : rounds) {
    const auto measured = measure();
    CAMRIG_TRY(measured);
    round = *measured;
  }
  Figures medians;
  for (std::size_t row = 0; row < rounds[0].size(); ++row) {
    std::ranges::sort(rounds, {}, [row](const Figures& round) {
      return round[row].baseline == 0 ? round[row].cost : round[row].cost / round[row].baseline;
    });
    medians.push_back(rounds[kRoundCount / 2][row]);
  }
  return medians;
}

}  // namespace camrig::bench
