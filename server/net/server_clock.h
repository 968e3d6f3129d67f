#pragma once

#include <chrono>
#include <ctime>

#include "math/types.h"

namespace camrig {

// Unlike the wall clock, it does not blame a client for a busy machine.
inline Seconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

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

}  // namespace camrig
