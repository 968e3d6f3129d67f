#include "service/served_room.h"

#include <utility>

namespace camrig {

void ServedRoom::resume(const Resumption& resumption, Seconds now) {
  opened_at_ = now - resumption.time;
  resumed_tick_ = next_tick_ = resumption.first_tick;
  show_->resume(resumption);
  gallery_.start_over(resumption);
}

void ServedRoom::advance(Seconds now, const Outlets& outlets) {
  Metrics& metrics = outlets.metrics;
  Seconds due = next_deadline();
  if (due > now) {
    return;
  }
  if (const Seconds behind = now - due; behind > limits::kCatchUpSeconds) {
    const auto skipped = static_cast<Tick>(behind * world().settings().tick_rate);
    next_tick_ += skipped;
    metrics.ticks_skipped += skipped;
  }
  const auto read_clock = [&] { return metrics.clock ? metrics.clock() : now; };
  Seconds began = read_clock();
  // Work is counted and not timed, so that no clock decides which ticks run.
  std::size_t work = 0;
  while (next_deadline() <= now && work < limits::kRoomTurnWork) {
    const Tick tick = next_tick_++;
    work += show_->step(tick);
    work += gallery_.step();
    work += broadcast(tick, now, next_deadline() <= now, outlets);
    for (const std::unique_ptr<Bridge>& bridge : outlets.bridges) {
      bridge->see_tick(*this, tick, now);
    }
    show_->finish_step();

    const Seconds ended = read_clock();
    metrics.tick_lateness.add(began - std::exchange(due, next_deadline()));
    metrics.tick_time.add(ended - began);
    began = ended;
  }
}

void ServedRoom::relay(Tick tick, Seconds arrival, bool next_is_due, const Outlets& outlets) {
  Metrics& metrics = outlets.metrics;
  const auto read_clock = [&] { return metrics.clock ? metrics.clock() : arrival; };
  const Seconds began = read_clock();
  broadcast(tick, began, next_is_due, outlets);
  metrics.tick_lateness.add(began - arrival);
  metrics.tick_time.add(read_clock() - began);
}

std::size_t ServedRoom::broadcast(Tick tick, Seconds now, bool next_is_due,
                                  const Outlets& outlets) {
  return audiences_.broadcast(
      {*show_, gallery_, tick, now, next_is_due, outlets.udp, outlets.metrics, outlets.cpu_clock});
}

// The least delayed tick is the best guide, so a late one moves the clock only a little.
void ServedRoom::keep_time_with(Tick tick, Seconds arrival) {
  constexpr Seconds kSlip = 0.0005;
  constexpr Seconds kRestart = 1;
  const Seconds opened_at = arrival - world().time_of(tick);
  opened_at_ =
      opened_at > opened_at_ + kRestart ? opened_at : std::min(opened_at, opened_at_ + kSlip);
}

const ShowView& ServedRoom::public_view() const {
  const ShowView* view = gallery_.vantage_of(0).view;  // No client has that number.
  return view != nullptr ? *view : *show_;
}

Vantage ServedRoom::vantage_of(const Session& session) const {
  return session.role == Role::Spectator ? gallery_.vantage_of(session.id) : Vantage();
}

const ShowView& ServedRoom::view_for(const Session& session) const {
  const ShowView* view = vantage_of(session).view;
  return view != nullptr ? *view : *show_;
}

bool ServedRoom::is_abandoned() const {
  return holders_ == 0 && is_empty(world());
}

}  // namespace camrig
