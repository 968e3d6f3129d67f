#include "net/stop_signals.h"

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include <spdlog/spdlog.h>

namespace camrig {
namespace {

using StopClock = std::chrono::steady_clock;

// With the last words, this leaves some of the promised 5 s for the kernel to end the process.
constexpr std::chrono::milliseconds kLongestStop{4500};
constexpr std::chrono::milliseconds kLastWordsTime{100};
// `timeout` and the like signal both a process and its group, which is one request and not two.
constexpr std::chrono::milliseconds kSignalEchoTime{100};
// As a shell reports a process that a signal killed.
constexpr int kSignalledStatus = 128;

std::mutex stop_listener_mutex;
const std::function<void(int)>* stop_listener = nullptr;
bool has_server_ended = false;  // By itself. It may still be finishing its logs.

// The signal, or 0 at the deadline.
int await_stop_signal(const sigset_t& signals, StopClock::time_point deadline) {
  for (auto now = StopClock::now(); now < deadline; now = StopClock::now()) {
    const auto left = std::chrono::nanoseconds(deadline - now).count();
    const timespec timeout{.tv_sec = left / std::nano::den, .tv_nsec = left % std::nano::den};
    if (const int signal = sigtimedwait(&signals, nullptr, &timeout); signal > 0) {
      return signal;
    }
  }
  return 0;
}

bool tell_stop_listener(int signal) {
  const std::scoped_lock lock(stop_listener_mutex);
  if (stop_listener != nullptr) {
    (*stop_listener)(signal);
  }
  return stop_listener != nullptr || has_server_ended;
}

// The words get a thread, since standard error may be the very thing that is stuck.
[[noreturn]] void abandon_stop(int status, const char* why) {
  std::thread([status, why] {
    spdlog::error("{}; `camrig replay recover` mends a log that was left open", why);
    std::_Exit(status);
  }).detach();
  std::this_thread::sleep_for(kLastWordsTime);
  std::_Exit(status);
}

[[noreturn]] void see_stop_through(const sigset_t& signals) {
  int first = 0;
  sigwait(&signals, &first);
  const StopClock::time_point began = StopClock::now();
  if (!tell_stop_listener(first)) {
    std::_Exit(kSignalledStatus + first);
  }
  while (await_stop_signal(signals, began + kSignalEchoTime) != 0) {
  }
  if (const int second = await_stop_signal(signals, began + kLongestStop); second != 0) {
    abandon_stop(kSignalledStatus + second, "stopping at once on a second signal");
  }
  abandon_stop(EXIT_FAILURE, "stopping without waiting any longer for the disk or the network");
}

}  // namespace

void watch_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);  // Every later thread inherits this.
  std::thread(see_stop_through, signals).detach();
}

StopListener::StopListener(std::function<void(int signal)> hear) : hear_(std::move(hear)) {
  const std::scoped_lock lock(stop_listener_mutex);
  stop_listener = &hear_;
}

StopListener::~StopListener() {
  const std::scoped_lock lock(stop_listener_mutex);
  stop_listener = nullptr;
  has_server_ended = true;
}

}  // namespace camrig
