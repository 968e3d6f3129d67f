#pragma once

#include <functional>

#include "service/link.h"
#include "service/metrics.h"
#include "service/show.h"

namespace camrig {

class Gallery;

// The CPU time that this thread has used. With one that stands still, frames cost nothing.
using CpuClock = std::function<Seconds()>;

// A tick that a show has just run, and what it takes to send it.
struct Broadcast {
  const Show& show;
  Gallery& gallery;
  Tick tick = 0;
  Seconds now = 0;
  bool next_is_due = false;
  DatagramSender& udp;
  Metrics& metrics;
  const CpuClock& cpu_clock;
};

}  // namespace camrig
