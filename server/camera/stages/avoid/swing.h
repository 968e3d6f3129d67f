#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "math/smoother.h"

namespace camrig {

// Turns the boom away from where the rig has it, when it would otherwise be cramped. It tries a few
// directions, one at a time, and eases over to the one with the most room for the least turn.
// The directions are higher, lower and to either side, and a choice stands for at least 0.6 s.
class Swing {
 public:
  // A slide to the left or right, and a rise (or below 0, a dip towards level), from -1 to 1.
  using Turn = Vec2;

  static constexpr std::size_t kChoices = 9;

  void set_limits(Radians slide, Radians rise) { limits_ = {slide, rise}; }

  [[nodiscard]] Vec3 turned(const Vec3& arm, const Turn& turn) const;

  // `comfort_of(turn)` is 1 for a boom with room enough, and 0 for one with none.
  template <typename ComfortOf>
  void restart(const ComfortOf& comfort_of) {
    next_ = chosen_ = 0;
    wait_ = kOffBeat;
    while (!rate(comfort_of(trial()))) {
    }
    leading_.reset(goal());
    turn_.reset(goal());
  }

  // Unless `cramped`, a straight boom tries nothing.
  template <typename ComfortOf>
  void step(Seconds dt, bool cramped, const ComfortOf& comfort_of) {
    wait_ -= dt;
    while (wait_ < 0) {
      const bool idle = !cramped && chosen_ == 0 && next_ == 0;
      wait_ += kTrialSeconds;
      if (!idle) {
        rate(comfort_of(trial()));
      }
    }
    ease(dt);
  }

  [[nodiscard]] const Turn& turn() const { return turn_.value(); }
  // Roughly, if no other choice is made by then.
  [[nodiscard]] Turn turn_after(Seconds ahead) const;
  [[nodiscard]] bool is_straight() const { return chosen_ == 0; }
  [[nodiscard]] bool is_moving() const;

  void keep(Archive& archive) {
    archive.keep(scores_, next_, chosen_, wait_, leading_, turn_);
    archive.require(next_ < kChoices && chosen_ < kChoices && wait_ >= 0);
  }

 private:
  static constexpr Seconds kTrialSeconds = 1.0 / 40;
  // Of any usual tick. On it, rounding would decide in which tick a trial is made.
  static constexpr Seconds kOffBeat = 0.001;

  [[nodiscard]] Turn trial() const;
  [[nodiscard]] Turn goal() const;
  // Takes the comfort of the trial. True if that ends a round.
  bool rate(double comfort);
  void ease(Seconds dt);

  Vec2 limits_{};
  std::array<double, kChoices> scores_{};
  std::size_t next_ = 0;
  std::size_t chosen_ = 0;
  Seconds wait_ = kOffBeat;
  // Two springs in a row, so that even the acceleration starts from nothing.
  Smoother<Turn> leading_;
  Smoother<Turn> turn_;
};

}  // namespace camrig
