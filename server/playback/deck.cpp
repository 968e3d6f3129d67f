#include "playback/deck.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig {
namespace {

// In ticks. Ten turns at a speed of 0.1 must end on a tick, and not just short of it.
constexpr double kRounding = 1e-7;

Result<> check_request(const v1::SetPlayback& request) {
  if (request.has_speed() && !(request.speed() > 0 && request.speed() <= limits::kReplaySpeed)) {
    return invalid_field("speed", "must be above 0 and at most {:g}, not {:g}{}",
                         limits::kReplaySpeed, request.speed(),
                         request.speed() <= 0 ? "; a log can be paused, or stepped back" : "");
  }
  if (!std::isfinite(request.time())) {
    return invalid_field("time", "must be finite");
  }
  if (request.has_step() && request.has_paused() && !request.paused()) {
    return invalid_field("paused", "cannot be false with a step, which pauses");
  }
  return {};
}

}  // namespace

Deck::Deck(LogSpan span, std::vector<LogSpan> gaps, std::uint32_t tick_rate)
    : first_(static_cast<double>(span.first)),
      last_(static_cast<double>(span.last)),
      gaps_(std::move(gaps)),
      tick_rate_(tick_rate),
      position_(first_),
      shown_(first_),
      shown_before_(first_) {}

Result<> Deck::control(const v1::SetPlayback& request) {
  CAMRIG_TRY(check_request(request));
  const bool resumes = paused_ && request.has_paused() && !request.paused();
  paused_ = request.has_paused() ? request.paused() : paused_;
  loop_ = request.has_loop() ? request.loop() : loop_;
  speed_ = request.has_speed() ? request.speed() : speed_;
  if (request.has_time()) {
    seek(std::round(request.time() * tick_rate_));
  } else if (request.has_step()) {
    step(request.step());
  } else if (resumes && position_ >= last_) {
    seek(first_);
  }
  return {};
}

void Deck::describe(v1::Playback& out) const {
  out.set_time(position_ / tick_rate_);
  out.set_paused(paused_);
  out.set_speed(speed_);
  out.set_loop(loop_);
  out.set_start(first_ / tick_rate_);
  out.set_end(last_ / tick_rate_);
}

void Deck::seek(double position) {
  position_ = recorded(position, true);
  placed_ = sought_ = true;
}

// From between two ticks, the first step is to one of them.
void Deck::step(std::int32_t ticks) {
  if (ticks != 0) {
    const double from = ticks > 0 ? std::floor(position_) : std::ceil(position_);
    position_ = recorded(from + ticks, ticks > 0);
  }
  placed_ = paused_ = true;
}

void Deck::play_on() {
  if (position_ >= last_ && loop_) {
    seek(first_);
    return;
  }
  const double next = position_ + speed_;
  const bool is_on_tick = std::abs(next - std::round(next)) < kRounding * std::min(speed_, 1.0);
  position_ = recorded(is_on_tick ? std::round(next) : next, true);
  paused_ = position_ >= last_ && !loop_;
}

Deck::Move Deck::turn() {
  if (!placed_ && !paused_) {
    play_on();
  }
  placed_ = false;
  shown_before_ = std::exchange(shown_, position_);
  const double ticks = position_ - shown_before_;
  const LogSpan* gap = next_gap(shown_before_);
  const bool jumped = std::exchange(sought_, false) || ticks < 0 ||
                      ticks > limits::kReplaySpeed + 1 ||
                      (gap != nullptr && static_cast<double>(gap->last) <= position_);
  if (jumped) {
    return {.position = position_, .speed = paused_ ? 0 : speed_, .jumped = true};
  }
  const bool is_steady = ticks > 0 && std::abs(ticks - speed_) < kRounding;
  return {.position = position_, .speed = is_steady ? speed_ : ticks};
}

void Deck::halt() {
  position_ = shown_ = shown_before_;
  paused_ = true;
}

const LogSpan* Deck::next_gap(double position) const {
  const auto gap = std::ranges::partition_point(
      gaps_, [&](const LogSpan& each) { return static_cast<double>(each.last) <= position; });
  return gap != gaps_.end() ? &*gap : nullptr;
}

double Deck::recorded(double position, bool forwards) const {
  // Adding zero turns -0 into 0.
  position = std::clamp(position, first_, last_) + 0.0;
  const LogSpan* gap = next_gap(position);
  if (gap == nullptr || position <= static_cast<double>(gap->first)) {
    return position;
  }
  return static_cast<double>(forwards ? gap->last : gap->first);
}

}  // namespace camrig
