#include "net/log_throttle.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <spdlog/sinks/dist_sink.h>
#include <spdlog/spdlog.h>

#include "base/server_limits.h"
#include "base/token_bucket.h"
#include "math/smoother.h"
#include "net/server_clock.h"

namespace camrig {
namespace {

constexpr Seconds kLogBurstSeconds = 10;
constexpr std::size_t kLogKinds = 64;  // Any more count as one.

// A line's first plain words. Clients' text is always quoted, and numbers, addresses and paths are
// not plain, so a client cannot vary this.
std::string kind_of_line(std::string line) {
  if (const std::size_t first = line.find('\''); first != std::string::npos) {
    line.erase(first, line.rfind('\'') - first + 1);
  }
  constexpr int kWords = 8;
  std::string kind;
  int words = 0;
  for (std::size_t start = 0; start < line.size() && words < kWords;) {
    const std::size_t end = std::min(line.find(' ', start), line.size());
    const std::string_view word = std::string_view(line).substr(start, end - start);
    if (word.find_first_of("0123456789/[") == std::string_view::npos) {
      kind += word;
      ++words;
    }
    start = end + 1;
  }
  return kind;
}

}  // namespace

class LogThrottle::Sink final : public spdlog::sinks::dist_sink_mt {
 public:
  using dist_sink::dist_sink;

  void set_rate(double rate) { rate_ = rate; }

  [[nodiscard]] bool is_report_due() const { return clock_.now() >= report_at_; }

  void report() {
    const std::scoped_lock lock(mutex_);
    report_at_ = kUnlimited;
    for (auto& [words, kind] : kinds_) {
      if (const std::size_t count = std::exchange(kind.left_out, 0); count > 0) {
        const std::string line =
            fmt::format("left out {} like this (log_rate): {}", count, kind.last_line);
        dist_sink::sink_it_({spdlog::default_logger_raw()->name(), kind.level, line});
      }
    }
  }

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const Seconds now = clock_.now();
    std::string line(message.payload.begin(), message.payload.end());
    std::erase_if(kinds_, [now](const auto& entry) {
      return entry.second.left_out == 0 && entry.second.lines.is_full(now);
    });
    const std::string words = kind_of_line(line);
    Kind& kind = kinds_[kinds_.size() < kLogKinds || kinds_.contains(words) ? words : ""];
    if (kind.lines.overdrawn_for(kLogBurstSeconds, now) == 0) {
      kind.lines.take(1, rate_, now);
      dist_sink::sink_it_(message);
      return;
    }
    ++kind.left_out;
    kind.last_line = std::move(line);
    kind.level = message.level;
    report_at_ = std::min(report_at_.load(), now + 1);
  }

 private:
  struct Kind {
    TokenBucket lines;
    std::size_t left_out = 0;
    std::string last_line;
    spdlog::level::level_enum level = spdlog::level::info;
  };

  std::atomic<double> rate_ = Limits().log_rate;
  ServerClock clock_;
  std::map<std::string, Kind> kinds_;
  std::atomic<Seconds> report_at_ = kUnlimited;
};

LogThrottle::LogThrottle() : sink_(std::make_shared<Sink>(spdlog::default_logger_raw()->sinks())) {
  spdlog::default_logger_raw()->sinks() = {sink_};
}

// The sink stays, since a log's writer may still be using it.
LogThrottle::~LogThrottle() {
  sink_->report();
}

void LogThrottle::set_rate(double lines_a_second) {
  sink_->set_rate(lines_a_second);
}

void LogThrottle::report() {
  if (sink_->is_report_due()) {
    sink_->report();
  }
}

}  // namespace camrig
