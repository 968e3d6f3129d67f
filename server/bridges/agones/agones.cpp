#include "bridges/agones/agones.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include <spdlog/spdlog.h>

#include "bridges/agones/sidecar.h"
#include "service/status.h"

namespace camrig {
namespace {

// Agones wants a ping every 5 s, unless a fleet says otherwise.
constexpr std::chrono::milliseconds kAgonesPeriod{1000};
constexpr std::chrono::milliseconds kAgonesPeriodUntilReady{200};

void warn_of_sidecar(std::string_view path, std::string_view fault) {
  spdlog::warn("the Agones sidecar did not take {}: {}", path, fault);
}

// The tick's thread only sets flags. This one's own makes the calls.
class AgonesReporter final : public AgonesBridge {
 public:
  explicit AgonesReporter(std::uint16_t port) : sidecar_(port) {}
  AgonesReporter(const AgonesReporter&) = delete;
  AgonesReporter& operator=(const AgonesReporter&) = delete;
  ~AgonesReporter() override {
    stop();
    if (thread_.joinable()) {
      thread_.join();
    }
  }

  void start(Service& service, const Wake& /*wake*/) override {
    service_ = &service;
    thread_ = std::thread(&AgonesReporter::run, this);
  }

  void advance(Seconds now) override {
    if (!has_ticked_ && check_health(*service_, now)) {
      has_ticked_ = true;
    }
    if (!is_ready_ && check_readiness(*service_, now)) {
      is_ready_ = true;
    }
  }

  void stop() override {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    stopping_.notify_one();
  }

  [[nodiscard]] bool is_allocated() const override { return is_allocated_; }

 private:
  void run() {
    do {
      // Each ping uses up its evidence, so they end if the tick's thread hangs.
      if (has_ticked_.exchange(false)) {
        report("/health", sidecar_.post("/health"));
      }
      if (is_ready_ && !is_allocated_ && !is_stopping_) {
        follow_state();
      }
    } while (rest());
  }

  // False once the server is stopping.
  bool rest() {
    std::unique_lock lock(mutex_);
    return !stopping_.wait_for(lock, has_said_ready_ ? kAgonesPeriod : kAgonesPeriodUntilReady,
                               [this] { return is_stopping_.load(); });
  }

  void follow_state() {
    const Result<std::string> state = sidecar_.state();
    if (!report("/gameserver", state.map([](const std::string&) {}))) {
      return;
    }
    if (*state == "Allocated") {
      spdlog::info("Agones has allocated this server");
      is_allocated_ = true;
    }
    if (!has_said_ready_ && !is_stopping_) {
      has_said_ready_ = is_past_ready(*state) || say_ready();
    }
  }

  // /ready would put an allocated server back in the pool, in mid-match. So it is not repeated if
  // the call took effect and only its answer was lost. Agones's local sidecar starts as "Ready".
  [[nodiscard]] bool is_past_ready(std::string_view state) const {
    return state == "Allocated" || state == "Reserved" || state == "Shutdown" ||
           (has_tried_ready_ && (state == "RequestReady" || state == "Ready"));
  }

  bool say_ready() {
    has_tried_ready_ = true;
    const bool is_said = report("/ready", sidecar_.post("/ready"));
    if (is_said) {
      spdlog::info("told Agones that this server is ready");
    }
    return is_said;
  }

  // Warns once for each run of like failures.
  bool report(std::string_view path, const Result<>& outcome) {
    const std::string fault = outcome ? "" : outcome.error().message;
    if (std::exchange(faults_[path], fault) != fault && !outcome) {
      warn_of_sidecar(path, fault);
    }
    return outcome.has_value();
  }

  const Service* service_ = nullptr;

  std::atomic<bool> has_ticked_ = false;  // On time, since the last ping.
  std::atomic<bool> is_ready_ = false;
  std::atomic<bool> is_allocated_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;
  std::condition_variable stopping_;

  // Only `thread_` uses these.
  AgonesSidecar sidecar_;
  bool has_tried_ready_ = false;
  bool has_said_ready_ = false;
  std::map<std::string_view, std::string> faults_;  // By path.

  std::thread thread_;
};

}  // namespace

std::unique_ptr<AgonesBridge> make_agones_bridge(std::uint16_t port) {
  return std::make_unique<AgonesReporter>(port);
}

void say_shutdown_to_agones(std::uint16_t port) {
  if (const Result<> said = AgonesSidecar(port).post("/shutdown"); !said) {
    warn_of_sidecar("/shutdown", said.error().message);
  }
}

}  // namespace camrig
