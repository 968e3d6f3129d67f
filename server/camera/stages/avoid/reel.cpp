#include "camera/stages/avoid/reel.h"

#include <algorithm>

namespace camrig {

void Reel::reset(double share) {
  lately_.fill(share);
  age_ = 1e-4;  // Off the beat of any usual tick, where rounding would tell.
  goal_.reset(share);
  share_.reset(share);
}

void Reel::step(double wanted, double rate, Seconds ease_out, Seconds dt) {
  constexpr Seconds kSpan = 0.1;
  age_ += dt;
  while (age_ >= kSpan) {
    age_ -= kSpan;
    std::ranges::rotate(lately_, lately_.end() - 1);
    lately_.front() = wanted;
  }
  lately_.front() = std::min(lately_.front(), wanted);
  const double least = std::ranges::min(lately_);
  if (dt == 0 || (least == 1 && share_.value() == 1 && goal_.value() == 1)) {
    return;
  }
  if (least < goal_.value()) {
    goal_.reset(std::max(least, goal_.value() - (rate * dt)));
  } else {
    goal_.settle_at(least, Smoothing{.lag = ease_out}.over(dt));
  }
  share_.follow(goal_.value(), Smoothing{.lag = kLag}.over(dt));
}

void Reel::stop_at(double share) {
  if (share < goal_.value()) {
    goal_.reset(share);
  }
  if (share < share_.value()) {
    // Any faster, and it would overshoot its goal.
    const double fastest = (share - goal_.value()) * 2 / kLag;
    share_.reset(share, std::clamp(share_.velocity(), -fastest, 0.0));
  }
}

}  // namespace camrig
