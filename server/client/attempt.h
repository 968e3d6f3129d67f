#pragma once

#include <future>
#include <optional>
#include <thread>

#include "base/result.h"
#include "client/connection.h"

namespace camrig::client {

inline constexpr Duration kFirstRetryDelay{0.25};

Duration next_retry_delay(Duration last);

// A server that is away or full may take the same hello later. So may one on which a spectator's
// room is not open yet, as after a restart.
bool may_pass(const Error& error);

// One try at connecting, on a thread of its own. Destroying it abandons the try, and waits only if
// the system is looking up a host name.
class Attempt {
 public:
  // Waits for `delay`, connects, and sends `first_request` unless it is empty.
  Attempt(Options options, Duration delay, const v1::ClientMessage& first_request);

  // Nothing if the try is still going on after `timeout`. The outcome can be taken once.
  std::optional<Result<Connection>> take_outcome(Duration timeout);

 private:
  std::future<Result<Connection>> outcome_;
  std::jthread thread_;
};

}  // namespace camrig::client
