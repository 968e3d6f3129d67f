#pragma once

#include <memory>

namespace camrig {

// Bounds the program's log from its making on. It stands before the log's sinks, so it covers every
// line of every thread, and no caller has to remember it. Each kind of line has its own rate, so
// that a flood of one hides no other.
class LogThrottle {
 public:
  // No other thread may be logging yet.
  LogThrottle();
  LogThrottle(const LogThrottle&) = delete;
  LogThrottle& operator=(const LogThrottle&) = delete;
  ~LogThrottle();

  void set_rate(double lines_a_second);

  // Logs how many lines were left out, at most once a second. Call it often.
  void report();

 private:
  class Sink;
  std::shared_ptr<Sink> sink_;
};

}  // namespace camrig
