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

  // Of the last plan: the worth of the best edit that keeps the shot on air for now, and of the
  // best that cuts to the option numbered `at` at once.
  [[nodiscard]] double worth_of_staying() const { return staying_; }
  [[nodiscard]] double worth_of_cutting(std::size_t at, const Option& option) const;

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

  void weigh(std::size_t beat, std::span<const Option> options, bool on_air);
  [[nodiscard]] double total_from_cut(std::size_t beat, const Outlook& outlook) const;
  std::size_t first_cut(const Option& on_air, Seconds age, const Style& style);

  std::size_t beats_ = 0;
  std::size_t shortest_ = 0;  // Beats in a shot.
  // Of the shot on air, at the playhead.
  double staying_ = 0;
  double leaving_cost_ = 0;
  Series<double> discount_{};
  std::vector<Outlook> outlooks_;
  Series<Best> first_;  // The best to cut to from the shot on air.
  Series<Best> later_;  // The best to cut to from any other, whose costs of entry are not known.
  std::vector<PlannedCut> cuts_;
};

}  // namespace camrig::director
