#include "bridges/agones/idle_watch.h"

#include <spdlog/spdlog.h>

#include "service/status.h"

namespace camrig {
namespace {

// A look can pass over thousands of spectators, so it is not taken at every tick.
constexpr Seconds kIdleLookPeriod = 0.1;

}  // namespace

void IdleWatch::advance(Seconds now) {
  if (now < next_look_) {
    return;
  }
  next_look_ = now + kIdleLookPeriod;
  if (is_expected_ && is_expected_()) {
    is_expected_ = nullptr;
    last_wanted_ = now;
  }
  if (has_crew(*service_)) {
    last_wanted_ = now;
  } else if (last_wanted_ &&
             now - *last_wanted_ >= patience_ + longest_spectator_delay(*service_)) {
    spdlog::info("stopping: there has been no feeder or operator for {:.1f} s",
                 now - *last_wanted_);
    is_over_ = true;
  }
}

}  // namespace camrig
