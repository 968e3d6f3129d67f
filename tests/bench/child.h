#pragma once

#include <functional>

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

 private:
  pid_t id_;
};

}  // namespace camrig::bench
