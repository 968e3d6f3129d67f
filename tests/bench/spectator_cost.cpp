#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>
#include <thread>

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "audience.h"
#include "camrig/v1/camrig.pb.h"
#include "child.h"
#include "figures.h"
#include "wire/commands.h"

namespace camrig::bench {
namespace {

using WallClock = std::chrono::steady_clock;

constexpr int kSpectators = 1000;
constexpr double kTargetRatio = 1.5;
constexpr int kTicksPerSecond = 60;
constexpr std::chrono::nanoseconds kTickPeriod{1'000'000'000 / kTicksPerSecond};
// Long enough for every spectator to have had its turn to attach.
constexpr int kSettlingTicks = 3 * kTicksPerSecond / 2;
constexpr int kMeasuredTicks = 2 * kTicksPerSecond;
constexpr int kRounds = 3;

struct Cost {
  double nanoseconds_a_pose = 0;
  double poses_a_second = 0;
};

struct Round {
  Cost server;
  Cost bare;

  [[nodiscard]] double ratio() const { return server.nanoseconds_a_pose / bare.nanoseconds_a_pose; }
};

using TickWork = std::function<Result<>()>;

// The receivers look once a tick and never sleep on a socket, so no sender pays for waking them.
Result<Cost> cost_over(int ticks, const Child& sender, Audience& audience, const TickWork& work) {
  audience.receive();
  const auto start = WallClock::now();
  const auto cpu_before = sender.cpu_nanoseconds();
  CAMRIG_TRY(cpu_before);
  double poses = 0;
  for (int tick = 1; tick <= ticks; ++tick) {
    std::this_thread::sleep_until(start + (tick * kTickPeriod));
    CAMRIG_TRY(work());
    poses += static_cast<double>(audience.receive());
  }
  const auto cpu_after = sender.cpu_nanoseconds();
  CAMRIG_TRY(cpu_after);
  if (poses == 0) {
    return fail(ErrorCode::Unavailable, "no pose reached the spectators");
  }
  const std::chrono::duration<double> elapsed = WallClock::now() - start;
  return Cost{.nanoseconds_a_pose = (*cpu_after - *cpu_before) / poses,
              .poses_a_second = poses / elapsed.count()};
}

Result<Cost> settled_cost(const Child& sender, Audience& audience, const TickWork& work) {
  CAMRIG_TRY(cost_over(kSettlingTicks, sender, audience, work));
  return cost_over(kMeasuredTicks, sender, audience, work);
}

// The server's cost includes its tick, a fed target, and a keep-alive a second from each spectator.
Result<Cost> server_cost(const Child& server, client::Connection& feeder, Audience& audience) {
  CAMRIG_TRY(audience.subscribe({"tv"}));
  auto cost = settled_cost(server, audience, [&] {
    audience.keep_alive((kSpectators + kTicksPerSecond - 1) / kTicksPerSecond);
    const Seconds now = std::chrono::duration<double>(WallClock::now().time_since_epoch()).count();
    const Vec3 position{10 * std::cos(now), 0, 10 * std::sin(now)};
    return feeder.send(
        to_message(FeedTargets{.time = now, .updates = {{.name = "hero", .position = position}}}));
  });
  CAMRIG_TRY(audience.subscribe({}));
  return cost;
}

// Sends the bytes of the server's last frame to the same sockets at the same pace.
Result<Cost> bare_cost(Audience& audience) {
  const Child sender([addresses = audience.addresses(), frame = audience.last_frame()] {
    const int out = socket(AF_INET, SOCK_DGRAM, 0);
    for (auto due = WallClock::now();; due += kTickPeriod) {
      std::this_thread::sleep_until(due);
      for (const sockaddr_in& address : addresses) {
        send_to(out, address, frame);
      }
    }
  });
  return settled_cost(sender, audience, [] { return Result<>(); });
}

Result<std::uint16_t> port_in_log(int log) {
  constexpr std::string_view kListening = "listening on 127.0.0.1:";
  std::array<char, 4096> buffer{};
  std::string text;
  for (int tick = 0; tick < 10 * kTicksPerSecond; ++tick) {
    std::this_thread::sleep_for(kTickPeriod);
    text.assign(buffer.data(), std::max<ssize_t>(pread(log, buffer.data(), buffer.size(), 0), 0));
    if (const auto at = text.find(kListening); at != std::string::npos) {
      return static_cast<std::uint16_t>(std::stoi(text.substr(at + kListening.size())));
    }
  }
  return fail(ErrorCode::Unavailable, "the server did not start; it said: {}", text);
}

// The server and the baseline take turns, so that both meet the same machine.
Result<Round> median_round(const Child& server, std::uint16_t port) {
  auto feeder = client::Connection::open({.server = {.port = port}});
  CAMRIG_TRY(feeder);
  CAMRIG_TRY(feeder->request(
      to_message(SetCamera{.name = "tv", .rig = "chase", .params = {{"target", "hero"}}})));
  Audience audience(port);
  for (int added = 0; added < kSpectators; ++added) {
    CAMRIG_TRY(audience.add_spectator());
  }
  std::array<Round, kRounds> rounds;
  for (Round& round : rounds) {
    const auto served = server_cost(server, *feeder, audience);
    CAMRIG_TRY(served);
    const auto bare = bare_cost(audience);
    CAMRIG_TRY(bare);
    round = {.server = *served, .bare = *bare};
    fmt::print(
        stderr, "{}-byte frames received a second: {:.0f} served, {:.0f} bare; ratio {:.2f}\n",
        audience.last_frame().size(), served->poses_a_second, bare->poses_a_second, round.ratio());
  }
  std::ranges::sort(rounds, {}, &Round::ratio);
  return rounds[kRounds / 2];
}

// A spectator takes five descriptors here, and one in the server, which inherits the limit.
Result<> allow_descriptors() {
  constexpr rlim_t kNeeded = rlim_t{6} * kSpectators;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, kNeeded);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
    return fail(ErrorCode::ResourceExhausted, "`ulimit -Hn` must be at least {}", kNeeded);
  }
  return {};
}

}  // namespace

Result<Figure> measure_spectator_cost(const std::string& program) {
  CAMRIG_TRY(allow_descriptors());
  // A file, as a pipe would fill up and stop the server.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::tmpfile(), std::fclose);
  if (!log) {
    return fail(ErrorCode::Unavailable, "cannot make a temporary file");
  }
  const Child server([&] {
    dup2(fileno(log.get()), STDERR_FILENO);
    execl(program.c_str(), "camrig", "serve", "--port", "0", nullptr);
    std::perror(program.c_str());
  });
  const auto port = port_in_log(fileno(log.get()));
  CAMRIG_TRY(port);
  const auto round = median_round(server, *port);
  CAMRIG_TRY(round);
  return Figure{.name = fmt::format("a pose, to one of {} UDP spectators", kSpectators),
                .cost = round->server.nanoseconds_a_pose,
                .baseline = round->bare.nanoseconds_a_pose,
                .target = fmt::format("within {} times", kTargetRatio),
                .met = round->ratio() <= kTargetRatio};
}

}  // namespace camrig::bench
