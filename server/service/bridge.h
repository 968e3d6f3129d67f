#pragma once

#include <functional>

#include "base/result.h"
#include "math/types.h"
#include "room/room.h"

namespace camrig {

class MetricsPage;
class ServedRoom;
class Service;

// Joins the service to another system. Every call is on that service's thread, and none may wait.
class Bridge {
 public:
  // Has `advance` called soon. It is for any thread, until `stop`.
  using Wake = std::function<void()>;

  virtual ~Bridge() = default;

  // The port and the starting rooms are open. The service outlives the bridge.
  virtual void start(Service& /*service*/, const Wake& /*wake*/) {}
  // The room has just run this tick, and sent its frames.
  virtual void see_tick(const ServedRoom& /*room*/, Tick /*tick*/, Seconds /*now*/) {}
  // Follows each pass over the rooms, so it comes 50 times a second or more unless ticks have
  // stopped.
  virtual void advance(Seconds /*now*/) {}
  // The server is stopping, and runs no more ticks. The destructor may take a second to finish up.
  virtual void stop() {}

  // Fails while new clients had better go to another server. Anyone may read the error.
  [[nodiscard]] virtual Result<> check_ready(Seconds /*now*/) const { return {}; }
  virtual void write_metrics(MetricsPage& /*page*/) const {}
};

}  // namespace camrig
