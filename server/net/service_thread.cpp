#include "net/service_thread.h"

#include <asio/co_spawn.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>

#include "net/connection.h"
#include "net/rethrow.h"

namespace camrig {

ServiceThread::ServiceThread(asio::io_context& io, Premises& premises, Station station,
                             DatagramSender& udp, JournalFactory make_journal)
    : service_(std::move(make_journal), udp, std::bind_front(&ServiceThread::in_background, this),
               std::move(station)),
      context_{.io = io, .service = service_, .premises = premises},
      tick_timer_(io) {
  service_.set_limits(premises.limits);
  service_.set_cpu_clock(thread_cpu_time);
  service_.metrics().clock = [this] { return context_.clock.now(); };
}

void ServiceThread::add_bridge(std::unique_ptr<Bridge> bridge) {
  service_.add_bridge(std::move(bridge),
                      [this] { asio::post(context_.io, [this] { tick_timer_.cancel(); }); });
}

void ServiceThread::start(std::function<void(Seconds now)> after_pass) {
  asio::co_spawn(context_.io, tick(std::move(after_pass)), rethrow);
}

void ServiceThread::stop() {
  context_.is_stopping = true;
  tick_timer_.cancel();
  for (const std::unique_ptr<Bridge>& bridge : service_.bridges()) {
    bridge->stop();
  }
  // A copy, since one that closes at once leaves the set.
  for (Connection* connection : std::set(context_.connections)) {
    connection->dismiss();
  }
  // Now, since clients, bridges and background jobs may use up the time that a stop is given.
  service_.rooms().close_journals();
}

void ServiceThread::in_background(std::function<void()> work, std::function<void(Seconds)> then) {
  asio::post(context_.premises.background, [this, work = std::move(work),
                                            then = std::move(then)]() mutable {
    work();
    asio::post(context_.io, [this, then = std::move(then)] { then(context_.clock.now()); });
  });
}

asio::awaitable<void> ServiceThread::tick(std::function<void(Seconds now)> after_pass) {
  // A room that opens meanwhile has a deadline of its own, which must not be missed by much.
  constexpr Seconds kLongestSleep = 0.02;
  while (!context_.is_stopping) {
    const Seconds now = context_.clock.now();
    service_.advance(now);
    after_pass(now);
    if (context_.is_stopping) {
      break;
    }
    tick_timer_.expires_at(
        context_.clock.at(std::min(service_.next_deadline(), now + kLongestSleep)));
    asio::error_code cancelled;
    co_await tick_timer_.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
  }
}

}  // namespace camrig
