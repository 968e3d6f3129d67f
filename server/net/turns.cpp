#include "net/turns.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>

namespace camrig {

asio::awaitable<void> Turns::wait(const Seconds& served) {
  const auto enqueue = [this, place = &served]<typename Handler>(Handler handler) {
    // A handler cannot be copied, which std::function asks for.
    const auto held = std::make_shared<Handler>(std::move(handler));
    waiting_.emplace(std::max(*place, front_), Waiter{place, [held] { std::move (*held)(); }});
  };
  return asio::async_initiate<const asio::use_awaitable_t<>, void()>(enqueue, asio::use_awaitable);
}

void Turns::charge(Seconds& served, Seconds took) {
  served = std::max(served, front_) + took;
  if (waiting_.empty()) {
    // Time that nobody else wanted is not held against a client.
    front_ = served;
  }
  spent_ += took;
  if (!std::exchange(is_in_round_, true)) {
    round_began_ = clock_.now() - took;
    asio::post(io_, [this] { end_round(); });
  }
}

void Turns::end_round() {
  if (is_free()) {
    begin_round();
  } else {
    // A timer that came due in this round is queued behind this handler, and must go first.
    asio::post(io_, [this] { begin_round(); });
  }
}

void Turns::begin_round() {
  // When ticks fill the thread, requests still get about a fifth of it.
  const Seconds others_took = clock_.now() - round_began_ - spent_;
  if (others_took / 4 < spent_ - budget_ && next_tick_() <= clock_.now()) {
    // A long request has put ticks behind. With one tick for each such, they would never catch up.
    asio::post(io_, [this] { begin_round(); });
    return;
  }
  budget_ = std::clamp(others_took / 4, limits::kConnectionTurnSeconds,
                       10 * limits::kConnectionTurnSeconds);
  spent_ = 0;
  is_in_round_ = false;
  while (!waiting_.empty() && spent_ < budget_) {
    auto first = waiting_.extract(waiting_.begin());
    if (const Seconds served = *first.mapped().served; served > first.key()) {
      // Another connection with the same record has had a turn meanwhile.
      first.key() = served;
      waiting_.insert(std::move(first));
    } else {
      front_ = first.key();
      first.mapped().resume();
    }
  }
}

}  // namespace camrig
