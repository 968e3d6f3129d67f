#pragma once

#include <functional>
#include <map>

#include <asio/awaitable.hpp>
#include <asio/io_context.hpp>

#include "base/limits.h"
#include "net/server_clock.h"

namespace camrig {

// Shares the thread among connections. However many have requests, together they get one short
// round before timers and sockets are looked at again, so a tick waits for little more than one
// request. Those that must wait go by start-time fair queueing: who has had least goes first.
//
// `served` is a client's own record of its place. Several connections may share one.
class Turns {
 public:
  Turns(asio::io_context& io, const ServerClock& clock, std::function<Seconds()> next_tick)
      : io_(io), clock_(clock), next_tick_(std::move(next_tick)) {}

  // Whether a turn can be taken without waiting.
  [[nodiscard]] bool is_free() const { return waiting_.empty() && spent_ < budget_; }
  asio::awaitable<void> wait(const Seconds& served);
  // Follows each turn.
  void charge(Seconds& served, Seconds took);

 private:
  struct Waiter {
    const Seconds* served = nullptr;
    std::function<void()> resume;
  };

  void end_round();
  void begin_round();

  asio::io_context& io_;
  const ServerClock& clock_;
  std::function<Seconds()> next_tick_;  // When it is due.
  std::multimap<Seconds, Waiter> waiting_;
  Seconds front_ = 0;  // The place of the latest turn. Being quiet earns none before it.
  Seconds budget_ = limits::kConnectionTurnSeconds;
  Seconds spent_ = 0;
  Seconds round_began_ = 0;
  bool is_in_round_ = false;
};

}  // namespace camrig
