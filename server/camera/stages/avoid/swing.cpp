#include "camera/stages/avoid/swing.h"

#include <algorithm>
#include <cmath>

#include "math/ramp.h"

namespace camrig {
namespace {

struct SwingChoice {
  Swing::Turn turn;
  double cost;  // In comfort. A slide costs most, since it changes which way the user faces.
};

constexpr std::array<SwingChoice, Swing::kChoices> kSwingChoices{{
    {{0, 0}, 0},
    {{0, -0.5}, 0.05},
    {{0, -1}, 0.1},
    {{0, 0.5}, 0.12},
    {{0, 1}, 0.24},
    {{0.4, 0}, 0.14},
    {{-0.4, 0}, 0.14},
    {{1, -0.5}, 0.3},
    {{-1, -0.5}, 0.3},
}};

constexpr Seconds kSwingLag = 0.35;

}  // namespace

Vec3 Swing::turned(const Vec3& arm, const Turn& turn) const {
  if (turn == Turn(0)) {
    return arm;
  }
  constexpr Radians kHighest = to_radians(60);
  constexpr Radians kLowest = to_radians(3);
  const Radians elevation = pitch_of(arm);
  const Radians room = turn.y > 0 ? kHighest - elevation : elevation - kLowest;
  const Radians rise = turn.y * std::clamp(room, 0.0, limits_.y);
  const Radians yaw = yaw_of(arm).value_or(0) + (turn.x * limits_.x);
  return yaw_pitch_roll(yaw, elevation + rise) * kForward * glm::length(arm);
}

Swing::Turn Swing::turn_after(Seconds ahead) const {
  const Turn coasting = turn() + (turn_.velocity() * std::min(ahead, kSwingLag));
  return coasting + ((goal() - coasting) * ramp_between(0, 4 * kSwingLag, ahead));
}

bool Swing::is_moving() const {
  return glm::distance(turn(), goal()) > 0.05;
}

Swing::Turn Swing::trial() const {
  return kSwingChoices[next_].turn;
}

Swing::Turn Swing::goal() const {
  return kSwingChoices[chosen_].turn;
}

bool Swing::rate(double comfort) {
  // Another choice must be this much better, and one that was made stands for a while.
  constexpr double kLoyalty = 0.08;
  constexpr Seconds kDwell = 0.6;

  const bool straight_will_do = next_ == 0 && comfort >= 1;
  scores_[next_] = comfort - kSwingChoices[next_].cost + (next_ == chosen_ ? kLoyalty : 0);
  if (!straight_will_do && ++next_ < kChoices) {
    return false;
  }
  const std::size_t best =
      straight_will_do ? 0 : std::ranges::max_element(scores_) - scores_.begin();
  wait_ += best != chosen_ ? kDwell : 0;
  chosen_ = best;
  next_ = 0;
  return true;
}

void Swing::ease(Seconds dt) {
  if (dt > 0 && (chosen_ != 0 || !turn_.is_zero())) {
    const SmoothingStep step = Smoothing{.lag = kSwingLag}.over(dt);
    turn_.follow(leading_.settle_at(goal(), step), step);
  }
}

}  // namespace camrig
