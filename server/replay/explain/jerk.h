#pragma once

#include <array>
#include <optional>

#include "replay/explain/account.h"

namespace camrig {

// How much a camera's velocity changed from one tick to the next.
struct Jerk {
  // Below this it is rounding, or too slight to see.
  static constexpr double kSlightest = 0.01;

  double size = 0;  // Picture heights a second.
  Motion change;    // A second.
  // They add up to 1. One that worked against the jerk, as smoothing does, is negative.
  ByContributor<double> shares;
  Contributor cause = Contributor::Rig;  // It has the largest share.
};

// Finds one camera's jerks, and shares out the blame.
class JerkMeter {
 public:
  // Takes the next tick. Nothing for a slight one, or in the first two ticks from `afresh`.
  std::optional<Jerk> observe(const Account& account, Seconds dt, bool afresh);

 private:
  struct Past {
    ByContributor<Stance> stances;
    bool changed = false;
    bool held = false;
    double rate = 1;
  };

  [[nodiscard]] Motion kink_after(Contributor contributor, const Account& now) const;
  [[nodiscard]] ByContributor<Motion> kinks_of(const Account& now) const;

  std::size_t seen_ = 0;  // In a row.
  Past last_;
  Past before_;
};

}  // namespace camrig
