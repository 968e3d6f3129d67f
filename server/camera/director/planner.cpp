#include "camera/director/planner.h"

#include <algorithm>

namespace camrig::director {
namespace {

// Each beat counts this much of the one before, since the forecast grows less sure.
constexpr double kDiscount = 0.97;
// In seconds of the best picture.
constexpr double kCutCost = 0.7;
constexpr double kHasteCost = 1.5;
// A rival must be better by this, so that rounding never decides.
constexpr double kClearMargin = 1e-6;

// A run of shots that are barely long enough is tiring, so a young shot costs more to leave.
double haste_cost(Seconds age, const Style& style) {
  const Seconds settled =
      std::min(3 * style.shortest(), std::max(style.max_shot, style.shortest()));
  return kHasteCost * std::max(1 - (age / settled), 0.0);
}

// For each second. It grows until any other shot is a relief.
double boredom_cost(Seconds age, const Style& style) {
  const Seconds over = age - style.max_shot;
  return over > -kBeat / 2 ? 0.8 + (0.3 * over) : 0;
}

}  // namespace

std::span<const PlannedCut> Planner::plan(std::span<const Option> options,
                                          std::optional<Seconds> age, const Forecast& forecast) {
  beats_ = forecast.beats();
  for (std::size_t beat = 0; beat < beats_; ++beat) {
    discount_[beat] = beat == 0 ? 1 : discount_[beat - 1] * kDiscount;
  }
  outlooks_.assign(options.size(), {});
  staying_ = leaving_cost_ = 0;
  shortest_ = forecast.style().shortest_beats();
  for (std::size_t beat = beats_; beat-- > 0;) {
    weigh(beat, options, age.has_value());
  }

  cuts_.clear();
  for (std::size_t beat = age ? first_cut(options[0], *age, forecast.style()) : 0; beat < beats_;) {
    const std::size_t option = (cuts_.empty() ? first_ : later_)[beat].option;
    cuts_.push_back({beat, option});
    for (beat += shortest_; beat < beats_ && !outlooks_[option].leaves[beat];) {
      ++beat;
    }
  }
  return cuts_;
}

double Planner::worth_of_cutting(std::size_t at, const Option& option) const {
  return total_from_cut(0, outlooks_[at]) - option.entry_cost - leaving_cost_;
}

double Planner::total_from_cut(std::size_t beat, const Outlook& outlook) const {
  const std::size_t end = std::min(beat + shortest_, beats_);
  return outlook.unbroken[beat] - outlook.unbroken[end] + outlook.free[end] -
         (kCutCost * discount_[beat]);
}

void Planner::weigh(std::size_t beat, std::span<const Option> options, bool on_air) {
  const double discount = discount_[beat];
  const auto gain_of = [&](const Option& option) { return option.worth[beat] * kBeat * discount; };
  const auto offer = [](Best& best, double total, std::size_t option) {
    if (total > best.total + kClearMargin) {
      best = {total, option};
    }
  };
  first_[beat] = later_[beat] = {};
  for (std::size_t at = 0; at < options.size(); ++at) {
    Outlook& outlook = outlooks_[at];
    outlook.unbroken[beat] = gain_of(options[at]) + outlook.unbroken[beat + 1];
    const double total = total_from_cut(beat, outlook);
    // Any later shot may turn out to be a short one.
    offer(later_[beat], total - (kHasteCost * discount / 2), at);
    if (!on_air || at > 0) {
      offer(first_[beat], total - (options[at].entry_cost * discount), at);
    }
  }
  for (std::size_t at = 0; at < options.size(); ++at) {
    Outlook& outlook = outlooks_[at];
    const double staying = gain_of(options[at]) + outlook.free[beat + 1];
    const double leaving = later_[beat].total - (options[at].forfeit[beat] * discount);
    outlook.leaves[beat] = leaving > staying + kClearMargin;
    outlook.free[beat] = std::max(staying, leaving);
  }
}

// The number of beats, if the shot on air is best kept throughout.
std::size_t Planner::first_cut(const Option& on_air, Seconds age, const Style& style) {
  std::size_t cut = beats_;
  double total = 0;
  for (std::size_t beat = beats_; beat-- > 0;) {
    const Seconds then = age + seconds_of(beat);
    total += (on_air.worth[beat] - boredom_cost(then, style)) * kBeat * discount_[beat];
    staying_ = total;
    leaving_cost_ = (on_air.forfeit[beat] + haste_cost(then, style)) * discount_[beat];
    const double leaving = first_[beat].total - leaving_cost_;
    if (leaving > total + kClearMargin) {
      total = leaving;
      cut = beat;
    }
  }
  return cut;
}

}  // namespace camrig::director
