#include "playback/reel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"

namespace camrig {
namespace {

// Making more history takes a seek, so a need that grows is met ahead of time.
Seconds with_spare(Seconds history) {
  constexpr Seconds kLeastSpare = 0.5;
  constexpr Seconds kMostSpare = 10;
  return history + std::clamp(history, kLeastSpare, kMostSpare);
}

}  // namespace

Result<> Reel::wind_to(double position, Seconds history) {
  history = std::min(history, limits::kHistorySeconds);
  if (history > history_) {
    keep_history(with_spare(history));
    later_.tick.reset();
  }
  const auto before = static_cast<Tick>(std::floor(position));
  const auto after = static_cast<Tick>(std::ceil(position));
  if (before != after && (earlier_.tick != before || later_.tick != after)) {
    CAMRIG_TRY(read(before));
    std::swap(earlier_, later_);
    later_.tick.reset();
  }
  CAMRIG_TRY(read(after));
  fraction_ = position - std::floor(position);
  return {};
}

void Reel::limit_history(Seconds history) {
  keep_history(std::min(history_, with_spare(history)));
}

void Reel::keep_history(Seconds history) {
  history_ = history;
  player_->keep_history(history);
}

Result<> Reel::read(Tick tick) {
  if (later_.tick == tick) {
    return {};
  }
  later_.tick.reset();
  const Result<bool> found = player_->seek(tick);
  CAMRIG_TRY(found);
  if (!*found || player_->room().tick() != tick) {
    return invalid("it no longer has tick {}", tick);
  }
  CAMRIG_TRY(read_tick_poses(*player_, later_.poses));
  later_.tick = tick;
  return {};
}

}  // namespace camrig
