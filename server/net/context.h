#pragma once

#include <chrono>
#include <set>

#include "net/site.h"
#include "service/service.h"

namespace camrig {

class Connection;

// The service's clock: seconds since the server started.
class ServerClock {
 public:
  using Steady = std::chrono::steady_clock;

  [[nodiscard]] Seconds now() const {
    return std::chrono::duration<double>(Steady::now() - start_).count();
  }

  // Rounded up, so that a timer set for `time` never wakes before it.
  [[nodiscard]] Steady::time_point at(Seconds time) const {
    return start_ +
           std::chrono::ceil<std::chrono::microseconds>(std::chrono::duration<double>(time));
  }

 private:
  Steady::time_point start_ = Steady::now();
};

// What every connection shares.
struct NetContext {
  Service& service;
  const Site& site;
  ServerClock clock;
  std::set<Connection*> connections;  // Those whose sockets are open.
};

}  // namespace camrig
