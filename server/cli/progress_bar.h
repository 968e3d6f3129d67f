#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

namespace camrig {

// Drawn on standard error, if that is a terminal, and wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) == 1) {}

  void show(double fraction) {
    const int percent = static_cast<int>(fraction * 100);
    if (visible_ && percent != std::exchange(percent_, percent)) {
      fmt::print(stderr, "\r[{:<{}}] {:3}%", std::string(percent * kWidth / 100, '#'), kWidth,
                 percent);
    }
  }

  void wipe() const {
    if (percent_ >= 0) {
      fmt::print(stderr, "\r{:{}}\r", "", kWidth + 7);
    }
  }

 private:
  static constexpr int kWidth = 40;

  bool visible_;
  int percent_ = -1;
};

}  // namespace camrig
