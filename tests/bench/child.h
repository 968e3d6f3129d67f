#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <sys/types.h>

#include "base/result.h"

namespace camrig::bench {

// A process that runs `work`, and lives no longer than this object or this program.
class Child {
 public:
  explicit Child(const std::function<void()>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // User and system time of all its threads, as the kernel counts it.
  [[nodiscard]] Result<double> cpu_nanoseconds() const;

  // How long its first thread has been ready to run, but had no core. 0 if the kernel does not say.
  [[nodiscard]] double waiting_nanoseconds() const;

  // `kind` is a line of /proc/PID/status, such as "VmRSS".
  [[nodiscard]] Result<double> memory_bytes(std::string_view kind) const;

 private:
  pid_t id_;
};

// Of the first and last core that this program was given: one for each job, or both.
enum class Cores : std::uint8_t { Load, Sender, Both };

// Keeps this process there, with the threads and children that it starts from now on.
Result<> pin_to(Cores cores);

}  // namespace camrig::bench
