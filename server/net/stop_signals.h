#pragma once

#include <functional>

// SIGINT and SIGTERM, for a server. A thread of their own takes them, so they are heeded while the
// tick's thread is stuck, and as PID 1, for which the kernel drops a signal that nothing takes.
namespace camrig {

// Call it once, before any other thread starts. From then on the first signal goes to the
// `StopListener`, and the process is ended if it has not exited 4.5 s later. A second signal, or
// one that comes before there is a listener, ends it at once.
void watch_stop_signals();

// There is one at a time. `hear` is given the signal on the watching thread, and must not wait.
class StopListener {
 public:
  explicit StopListener(std::function<void(int signal)> hear);
  StopListener(const StopListener&) = delete;
  StopListener& operator=(const StopListener&) = delete;
  ~StopListener();

 private:
  std::function<void(int signal)> hear_;
};

}  // namespace camrig
