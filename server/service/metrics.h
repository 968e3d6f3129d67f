#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "base/result.h"
#include "math/types.h"

namespace camrig {

struct TimeHistogram {
  // They are closest round the length of a tick at the usual rates.
  static constexpr std::array<Seconds, 13> kBounds{
      0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 0.25, 1, 5};

  void add(Seconds value);

  // Those up to each bound and over the one before, and then the rest.
  std::array<std::uint64_t, kBounds.size() + 1> counts{};
  Seconds sum = 0;
};

// How the replay logs are doing.
struct LogHealth {
  std::size_t backlog_bytes = 0;
  std::uint64_t faults = 0;
};

// What the service counts, over all its rooms and since its start. docs/operating.md explains each.
struct Metrics {
  void count_refusal(const Error& error) { ++refusals[{error.code, error.limit}]; }

  // The service's clock, to time ticks by. It decides nothing. Without it, ticks take no time.
  std::function<Seconds()> clock;
  std::function<LogHealth()> log_health;  // Empty if nothing is recorded.

  TimeHistogram tick_time;
  TimeHistogram tick_lateness;
  std::uint64_t ticks_skipped = 0;
  std::uint64_t poses_sent = 0;
  std::uint64_t poses_skipped = 0;
  std::uint64_t datagrams_unproven = 0;
  std::uint64_t datagrams_over_rate = 0;
  std::uint64_t datagrams_over_backlog = 0;
  // By code and limit. The program names its limits, so no client can make this grow.
  std::map<std::pair<ErrorCode, std::string>, std::uint64_t> refusals;
};

}  // namespace camrig
