// camrig_simulate FIRST_SEED COUNT: the real service under virtual time and seeded faults.
#include <csignal>
#include <cstdio>
#include <string>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "camrig/v1/camrig.pb.h"
#include "sim/faults/simulation.h"

namespace camrig::faults {
namespace {

// Enough for each kind of fault and request to be all but certain.
constexpr std::uint64_t kSeedsForEverything = 20;

// NOLINTNEXTLINE(*-non-const-global-variables): a signal handler can reach nothing else.
std::string crash_note;

void on_crash(int signal) {
  std::ignore = write(STDERR_FILENO, crash_note.data(), crash_note.size());
  std::ignore = std::signal(signal, SIG_DFL);
  std::ignore = std::raise(signal);
}

void check_that_everything_happened(Tally& tally) {
  for (const char* fault :
       {"kills", "stops", "disk errors", "gaps in logs", "cameras kept", "ticks verified",
        "requests denied", "skips in a stream", "datagrams reordered", "frames batched"}) {
    require(tally[fault] > 0, "there were no {}", fault);
  }
  const auto& bodies = *v1::ClientMessage::descriptor()->FindOneofByName("body");
  for (int index = 0; index < bodies.field_count(); ++index) {
    const auto& body = *bodies.field(index);
    require(tally.erase(fmt::format("sent {}", body.number())) > 0 || body.name() == "attach",
            "no client sent {}", body.name());
  }
}

int run_seeds(std::uint64_t first, std::uint64_t count) {
  Tally tally;
  std::uint64_t failures = 0;
  for (std::uint64_t seed = first; seed < first + count && failures < 10; ++seed) {
    crash_note = fmt::format("seed {} crashed\n", seed);
    try {
      simulate(seed, tally);
    } catch (const Violation& violation) {
      fmt::print("seed {} failed {}\n", seed, violation.what());
      std::ignore = std::fflush(stdout);
      ++failures;
    }
  }
  if (failures > 0) {
    return 1;
  }
  if (count >= kSeedsForEverything) {
    check_that_everything_happened(tally);
  }
  fmt::print("seeds {} to {} passed, with\n", first, first + count - 1);
  for (const auto& [what, times] : tally) {
    if (!what.starts_with("sent ")) {
      fmt::print("{:>12} {}\n", times, what);
    }
  }
  return 0;
}

}  // namespace
}  // namespace camrig::faults

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  if (words.size() != 3) {
    throw std::invalid_argument("usage: camrig_simulate FIRST_SEED COUNT");
  }
  const std::uint64_t count = std::stoull(words[2]);
  // A single seed is being looked into, so its server's log is wanted.
  spdlog::set_level(count == 1 ? spdlog::level::debug : spdlog::level::off);
  for (const int signal : {SIGSEGV, SIGABRT}) {
    std::ignore = std::signal(signal, camrig::faults::on_crash);
  }
  return camrig::faults::run_seeds(std::stoull(words[1]), count);
} catch (const std::exception& error) {
  std::ignore = std::fputs(error.what(), stderr);
  std::ignore = std::fputs("\n", stderr);
  return 1;
}
