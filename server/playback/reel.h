#pragma once

#include <memory>
#include <optional>

#include "playback/tick_poses.h"

namespace camrig {

// Holds a log at a position, which may be between two ticks: the poses on either side of it, and
// the room as it was at the later.
class Reel {
 public:
  explicit Reel(std::unique_ptr<LogPlayer> player) : player_(std::move(player)) {}

  // The room then has at least `history` behind the position. It reads nothing if it is there.
  Result<> wind_to(double position, Seconds history);
  // Lets seeks be quick again, by making no more history than this until more is asked for.
  void limit_history(Seconds history);

  [[nodiscard]] const LogPlayer& player() const { return *player_; }
  [[nodiscard]] const TickPoses& before() const {
    return (fraction_ > 0 ? earlier_ : later_).poses;
  }
  [[nodiscard]] const TickPoses& after() const { return later_.poses; }
  // Of the way from one to the other. It is below 1.
  [[nodiscard]] double fraction() const { return fraction_; }

 private:
  struct Held {
    std::optional<Tick> tick;
    TickPoses poses;
  };

  Result<> read(Tick tick);
  void keep_history(Seconds history);

  std::unique_ptr<LogPlayer> player_;
  Held earlier_;
  Held later_;
  double fraction_ = 0;
  Seconds history_ = 0;
};

}  // namespace camrig
