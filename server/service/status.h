#pragma once

#include <string>

#include "service/metrics_page.h"
#include "service/service.h"

// What a server tells those who run it. `service` is that of thread 0, and the others are known by
// their last reports.
namespace camrig {

inline constexpr Seconds kThreadReportPeriod = 0.25;

struct ThreadReport {
  Seconds next_due = 0;  // When the next report is.
  Result<> readiness;
  bool has_crew = false;
  Seconds longest_spectator_delay = 0;
  MetricsPage metrics;
};

// For each other thread to call once before it starts, and then every `kThreadReportPeriod`.
void post_report(const Service& service, Seconds now);

// Fails if a room's ticks have stopped. The error names no room, since anyone may ask.
Result<> check_health(const Service& service, Seconds now);
// Fails also until every room that was resumed has run its first tick, and while a bridge is
// not ready.
Result<> check_readiness(const Service& service, Seconds now);

// Whether a feeder or an operator is in any room.
bool has_crew(const Service& service);
Seconds longest_spectator_delay(const Service& service);

// In Prometheus's text format, 0.0.4. With a token, only the rooms that it covers are named.
std::string metrics_text(const Service& service, Seconds now, const Token* token = nullptr);

}  // namespace camrig
