#pragma once

#include <optional>
#include <vector>

#include "camera/director/option.h"

namespace camrig::director {

struct PlannedCut {
  std::size_t beat = 0;
  std::size_t option = 0;
};

// Finds the edit that is worth the most over the whole forecast, by dynamic programming. Only its
// first step is ever acted on, and then the plan is made again.
class Planner {
 public:
  // `age` is that of the shot on air, which is the first option, and may be left at once. With no
  // age nothing is on air, and the plan starts with a cut. There must be an option.
  std::span<const PlannedCut> plan(std::span<const Option> options, std::optional<Seconds> age,
                                   const Forecast& forecast);

 private:
  struct Best {
    double total = -kUnlimited;
    std::size_t option = 0;
  };

  // Totals from a beat to the end of the forecast. One more than the beats, for that end.
  using Totals = std::array<double, kMostBeats + 1>;

  struct Outlook {
    Totals unbroken{};  // If it is never left.
    Totals free{};      // If it is on air, and may be left from this beat on.
    Series<bool> leaves{};
  };

  void weigh(std::size_t beat, std::span<const Option> options, std::size_t shortest, bool on_air);
  [[nodiscard]] std::size_t first_cut(const Option& on_air, Seconds age, const Style& style) const;

  std::size_t beats_ = 0;
  Series<double> discount_{};
  std::vector<Outlook> outlooks_;
  Series<Best> first_;  // The best to cut to from the shot on air.
  Series<Best> later_;  // The best to cut to from any other, whose costs of entry are not known.
  std::vector<PlannedCut> cuts_;
};

}  // namespace camrig::director
