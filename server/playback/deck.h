#pragma once

#include <cstdint>
#include <vector>

#include "replay/log_player.h"

namespace camrig::v1 {
class Playback;
class SetPlayback;
}  // namespace camrig::v1

namespace camrig {

// Where a log is being played, and how. It reads nothing, so any number of seeks between two turns
// cost as much as one. A position is in the log's ticks, and may lie between two, but not in a gap.
class Deck {
 public:
  struct Move {
    double position = 0;
    double speed = 0;     // Ticks of the log in this turn. After a jump, as many as in the next.
    bool jumped = false;  // Nothing may be carried over from the last turn.
  };

  // Each of `gaps` is the tick before one and the tick after it. They are in order.
  Deck(LogSpan span, std::vector<LogSpan> gaps, std::uint32_t tick_rate);

  // A refused request changes nothing.
  Result<> control(const v1::SetPlayback& request);
  void describe(v1::Playback& out) const;
  [[nodiscard]] double position() const { return position_; }

  // Call once in each tick. It shows a seek or a step as it was asked for, and else plays on.
  Move turn();
  // Undoes the last turn, and pauses.
  void halt();

 private:
  void seek(double position);
  void step(std::int32_t ticks);
  void play_on();
  // The first that ends after `position`, or null.
  [[nodiscard]] const LogSpan* next_gap(double position) const;
  // The nearest position that the log has, in the direction of travel.
  [[nodiscard]] double recorded(double position, bool forwards) const;

  double first_;
  double last_;
  std::vector<LogSpan> gaps_;
  double tick_rate_;

  double position_;
  double shown_;         // At the last turn.
  double shown_before_;  // At the one before that.
  bool placed_ = true;   // The position has been set since the last turn.
  bool sought_ = true;
  bool paused_ = false;
  bool loop_ = false;
  double speed_ = 1;
};

}  // namespace camrig
