// The part of `Connection` that ends one that is silent, idle or gone.
#include <algorithm>
#include <utility>

#include "net/connection.h"
#include "net/liveness.h"

namespace camrig {
namespace {

constexpr Seconds kHostCheckSeconds = 5;

}  // namespace

void Connection::set_deadline(Seconds from_now) {
  deadline_.expires_at(context_.clock.at(context_.clock.now() + from_now));
  deadline_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
    // A wait that has already ended cannot be cancelled, though the deadline may since have moved.
    if (!cancelled && self->socket_.is_open() &&
        self->deadline_.expiry() <= ServerClock::Steady::now()) {
      self->on_deadline();
    }
  });
}

void Connection::on_deadline() {
  if (closing_) {
    close_now();
  } else if (ticket_.refusal) {
    turn_away();
  } else if (!has_greeted_) {
    refuse(naming_limit("hello_time", fail(ErrorCode::FailedPrecondition,
                                           "no hello came within {} s", limits().hello_time))
               .value());
  } else if (has_vanished(socket_)) {
    // A reset, so that the kernel stops trying too.
    asio::error_code ignored;
    socket_.set_option(asio::socket_base::linger(true, 0), ignored);
    close_now();
  } else {
    check_on_client();
  }
}

void Connection::check_on_client() {
  const Seconds now = context_.clock.now();
  // One whose messages are waiting for the server is not idle.
  if (std::exchange(is_active_, false) || is_handling_) {
    active_at_ = now;
  } else if (client_) {
    active_at_ = std::max(active_at_, context_.service.last_active_by_udp(*client_, now));
  }
  if (now - active_at_ < limits().idle_time) {
    set_deadline(check_interval());
  } else {
    // The kernel then holds the reason for a stalled reader, after the socket has closed.
    set_most_unsent(limits::kMiB);
    refuse(
        over_limit(
            "idle_time",
            "this client has neither sent a message nor taken a frame for {} s; a ping is enough",
            limits().idle_time)
            .value());
  }
}

Seconds Connection::check_interval() const {
  return std::min(kHostCheckSeconds, limits().idle_time / 4);
}

}  // namespace camrig
