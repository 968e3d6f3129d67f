#include "child.h"

#include <csignal>
#include <ctime>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace camrig::bench {

Child::Child(const std::function<void()>& work) : id_(fork()) {
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    work();
    _exit(1);
  }
}

Child::~Child() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

Result<double> Child::cpu_nanoseconds() const {
  clockid_t clock{};
  timespec used{};
  if (id_ < 0 || clock_getcpuclockid(id_, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    return fail(ErrorCode::Unavailable, "cannot read the CPU time of a child process");
  }
  return (static_cast<double>(used.tv_sec) * 1e9) + static_cast<double>(used.tv_nsec);
}

}  // namespace camrig::bench
