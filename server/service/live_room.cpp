#include "service/live_room.h"

#include <spdlog/spdlog.h>

namespace camrig {

LiveRoom::LiveRoom(std::string name, const RoomSettings& settings, std::unique_ptr<Journal> journal,
                   Seconds now)
    : name_(std::move(name)), room_(settings), journal_(std::move(journal)), opened_at_(now) {}

Result<> LiveRoom::apply(Action action, ClientId client, Seconds now) {
  const Command command{std::move(action), client, room_time(now)};
  CAMRIG_TRY(room_.apply(command));
  if (journal_) {
    journal_->applied(command);
  }
  return {};
}

void LiveRoom::advance(Seconds now, DatagramSender& udp) {
  const Seconds behind = now - next_deadline();
  const auto missed = static_cast<Tick>(std::max(behind, 0.0) * room_.settings().tick_rate);
  if (behind > limits::kCatchUpSeconds && missed > 0) {
    spdlog::warn("room {} stalled for {:.2f} s and skipped {} ticks; its cameras cut", quote(name_),
                 behind, missed);
    next_tick_ += missed;
  }
  // Work is counted and not timed, since this layer has no clock.
  std::size_t work = 0;
  while (next_deadline() <= now && work < limits::kRoomTurnWork) {
    if (script_) {
      run_script();
    }
    room_.step(next_tick_++);
    work += room_.cameras().all().size() + room_.targets().tracks().all().size();
    work += audiences_.broadcast(room_, next_deadline() <= now, udp);
    if (journal_) {
      journal_->stepped(room_);
    }
  }
}

// A user may have given one of its targets to a mover. That must not stop the rest.
void LiveRoom::run_script() {
  for (Action& action : script_(room_.time_of(1))) {
    std::ignore = apply(std::move(action), 0, next_deadline());
  }
}

bool LiveRoom::is_abandoned() const {
  return holders_ == 0 && room_.cameras().all().empty() && room_.targets().empty() &&
         room_.scenery().is_cleared();
}

}  // namespace camrig
