#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/server_limits.h"
#include "service/audiences/audiences.h"
#include "service/bridge.h"
#include "service/remote_show.h"
#include "service/spectators/gallery.h"

namespace camrig {

using Bridges = std::span<const std::unique_ptr<Bridge>>;

// Where a tick goes, beside its subscribers' links, and what counts it.
struct Outlets {
  DatagramSender& udp;
  Metrics& metrics;
  const CpuClock& cpu_clock;
  Bridges bridges;
};

// A show that keeps pace with the service's clock, or with its origin, and its subscribers.
class ServedRoom {
 public:
  // Room time starts at `now`.
  ServedRoom(std::string name, std::shared_ptr<Show> show, const SpectatorRules& spectators,
             const Limits& limits, Seconds now)
      : name_(std::move(name)),
        show_(std::move(show)),
        remote_(dynamic_cast<RemoteShow*>(show_.get())),
        gallery_(*show_, spectators, limits.spectator_backlog_bytes),
        opened_at_(now) {}

  // Room time goes on from there instead.
  void resume(const Resumption& resumption, Seconds now);
  // From then until its first tick.
  [[nodiscard]] bool is_resuming() const { return resumed_tick_ == next_tick_; }

  Result<> apply(Action action, ClientId client, Seconds now) {
    CAMRIG_TRY(gallery_.check_room_for(action));
    return show_->apply({std::move(action), client, room_time(now)});
  }

  // Runs and broadcasts the ticks that are due, until it has done a turn's work. After a long stall
  // it skips to the newest, so room time stays with the clock and every delay is at once what it
  // was set to.
  void advance(Seconds now, const Outlets& outlets);
  // A remote show has that tick, which reached this server at `arrival`.
  void relay(Tick tick, Seconds arrival, bool next_is_due, const Outlets& outlets);
  // Sets a remote show's room time by a tick that has just come.
  void keep_time_with(Tick tick, Seconds arrival);

  // Deadlines are counted from the room's opening, so lateness never adds up.
  [[nodiscard]] Seconds next_deadline() const {
    return remote_ != nullptr ? kUnlimited : opened_at_ + world().time_of(next_tick_);
  }
  [[nodiscard]] Seconds room_time(Seconds now) const { return now - opened_at_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Room& world() const { return show_->world(); }
  Show& show() { return *show_; }
  [[nodiscard]] const Show& show() const { return *show_; }
  // Null but on a relay.
  [[nodiscard]] RemoteShow* remote() const { return remote_; }
  Gallery& gallery() { return gallery_; }
  [[nodiscard]] const Gallery& gallery() const { return gallery_; }
  Audiences& audiences() { return audiences_; }

  // All that a client is told must come from here, and not from `show` or `world`.
  [[nodiscard]] const ShowView& view_for(const Session& session) const;
  [[nodiscard]] Vantage vantage_of(const Session& session) const;
  // That of a spectator with no cameras of its own.
  [[nodiscard]] const ShowView& public_view() const;
  [[nodiscard]] Seconds spectator_delay() const {
    return remote_ != nullptr ? remote_->spectator_delay() : gallery_.rules().delay;
  }

  // A room stays open while it is held, or has anything in it.
  void hold() { ++holders_; }
  void release() { --holders_; }
  [[nodiscard]] std::size_t holders() const { return holders_; }
  [[nodiscard]] bool is_abandoned() const;

 private:
  std::size_t broadcast(Tick tick, Seconds now, bool next_is_due, const Outlets& outlets);

  std::string name_;
  std::shared_ptr<Show> show_;
  RemoteShow* remote_;
  Gallery gallery_;
  Audiences audiences_;
  Seconds opened_at_;
  Tick next_tick_ = 0;
  std::optional<Tick> resumed_tick_;
  std::size_t holders_ = 0;
};

}  // namespace camrig
