// What a pose costs the server, and what a spectator does.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "figures.h"
#include "rounds.h"
#include "senders.h"

namespace camrig::bench {
namespace {

constexpr std::size_t kSpectators = 1000;
constexpr Transport kTransports[]{Transport::Udp, Transport::Binary, Transport::Json,
                                  Transport::WebSocket};

std::string name_of(const Crowd& crowd) {
  return fmt::format("{}{}", name_of(crowd.transport), crowd.batch_time > 0 ? ", batched" : "");
}

Figure pose_cost(std::string name, const Reception& served, const Reception& baseline,
                 double most_ratio) {
  return {.name = std::move(name),
          .cost = 1e6 * served.cpu_a_pose(),
          .baseline = 1e6 * baseline.cpu_a_pose(),
          .target = fmt::format("a ratio under {}", most_ratio),
          .met = served.cpu_a_pose() < most_ratio * baseline.cpu_a_pose(),
          .unit = "µs"};
}

Result<Figures> beside_bare_sends(const std::string& program) {
  Figures figures;
  for (const Transport transport : kTransports) {
    const Crowd crowd{.transport = transport, .size = kSpectators};
    const auto served = send_by_camrig(program, crowd, kShortSitting);
    CAMRIG_TRY(served);
    const auto bare = send_bare(served->frames, crowd, kShortSitting);
    CAMRIG_TRY(bare);
    const double served_bytes = served->bytes / served->poses;
    const double bare_bytes = bare->bytes / bare->poses;
    if (std::abs(bare_bytes - served_bytes) > 0.05 * served_bytes) {
      return fail(ErrorCode::Unavailable, "by {}, a pose had {:.0f} bytes, but a bare one {:.0f}",
                  name_of(transport), served_bytes, bare_bytes);
    }
    figures.push_back(pose_cost(fmt::format("a pose by {}, beside a bare send", name_of(crowd)),
                                *served, *bare, transport == Transport::Udp ? 1.15 : 1.3));
  }
  return figures;
}

Seconds mean_delay(const Reception& reception) {
  return std::accumulate(reception.delays.begin(), reception.delays.end(), 0.0) / reception.poses;
}

Figures delays_of(Transport transport, const Reception& batched, const Reception& single) {
  return {{.name = fmt::format("tick to arrival by {}, batched and not: mean", name_of(transport)),
           .cost = 1e3 * mean_delay(batched),
           .baseline = 1e3 * mean_delay(single),
           .unit = "ms"},
          {.name = "  99th percentile",
           .cost = 1e3 * quantile(batched.delays, 0.99),
           .baseline = 1e3 * quantile(single.delays, 0.99),
           .unit = "ms"}};
}

Result<Figures> beside_colyseus(const std::string& program) {
  // Node needs a while to compile, and long enough for a round of its pings.
  constexpr Sitting kNodeSitting{.settle = 3, .length = 3};
  std::optional<Reception> colyseus;
  Figures figures;
  for (const Transport transport : {Transport::WebSocket, Transport::Udp}) {
    Crowd crowd{.transport = transport, .size = kSpectators};
    const auto single = send_by_camrig(program, crowd, kShortSitting);
    CAMRIG_TRY(single);
    if (!colyseus) {
      auto measured = send_by_colyseus(single->frames, kSpectators, kNodeSitting);
      CAMRIG_TRY(measured);
      colyseus = std::move(*measured);
    }
    figures.push_back(pose_cost(fmt::format("a pose by {}, beside Colyseus", name_of(crowd)),
                                *single, *colyseus, 1));
    crowd.batch_time = kBatchTime;
    const auto batched = send_by_camrig(program, crowd, kShortSitting);
    CAMRIG_TRY(batched);
    figures.push_back(pose_cost(fmt::format("a pose by {}, beside Colyseus", name_of(crowd)),
                                *batched, *colyseus, 0.2));
    std::ranges::copy(delays_of(transport, *batched, *single), std::back_inserter(figures));
  }
  figures.push_back({.name = "poses that each of Colyseus's clients got",
                     .cost = colyseus->poses_a_second() / kSpectators,
                     .unit = "/s"});
  return figures;
}

}  // namespace

Result<Figures> measure_pose_cost(const std::string& program) {
  return median_of_rounds([&] { return beside_bare_sends(program); });
}

Result<Figures> measure_colyseus(const std::string& program) {
  return median_of_rounds([&] { return beside_colyseus(program); });
}

Result<Figures> measure_memory(const std::string& program) {
  Figures figures;
  for (const Transport transport : kTransports) {
    for (const Seconds batch_time : {0.0, kBatchTime}) {
      const Crowd crowd{.transport = transport, .size = kSpectators, .batch_time = batch_time};
      const auto served = send_by_camrig(program, crowd, kShortSitting);
      CAMRIG_TRY(served);
      const double kilobytes = served->heap_growth / kSpectators / 1e3;
      figures.push_back({.name = fmt::format("memory for a spectator by {}", name_of(crowd)),
                         .cost = kilobytes,
                         .target = "under 16 kB",
                         .met = kilobytes < 16,
                         .unit = "kB"});
    }
  }
  const auto idle = ServerProcess::camrig(program);
  CAMRIG_TRY(idle);
  sleep_until(now() + 2);
  const auto bytes = idle->child->memory_bytes("VmRSS");
  CAMRIG_TRY(bytes);
  figures.push_back({.name = "memory of an idle server",
                     .cost = *bytes / 1e6,
                     .target = "under 30 MB",
                     .met = *bytes < 30e6,
                     .unit = "MB"});
  return figures;
}

}  // namespace camrig::bench
