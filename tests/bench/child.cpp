#include "child.h"

#include <csignal>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

#include <sched.h>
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

double Child::waiting_nanoseconds() const {
  double running = 0;
  double waiting = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", id_)) >> running >> waiting;
  return waiting;
}

Result<double> Child::memory_bytes(std::string_view kind) const {
  std::ifstream status(fmt::format("/proc/{}/status", id_));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(kind)) {
      return 1024 * std::stod(line.substr(kind.size() + 1));
    }
  }
  return fail(ErrorCode::Unavailable, "cannot read the {} of a child process; has it ended?", kind);
}

Result<> pin_to(Cores cores) {
  static const std::vector<int> given = [] {
    cpu_set_t set{};
    sched_getaffinity(0, sizeof set, &set);
    std::vector<int> all;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) {
        all.push_back(core);
      }
    }
    return all;
  }();
  if (given.size() < 2) {
    return fail(ErrorCode::FailedPrecondition, "a server and its load need a core each");
  }
  cpu_set_t set{};
  CPU_SET(cores == Cores::Sender ? given.back() : given.front(), &set);
  CPU_SET(cores == Cores::Load ? given.front() : given.back(), &set);
  if (sched_setaffinity(0, sizeof set, &set) != 0) {
    return fail(ErrorCode::Unavailable, "cannot pin a process to a core");
  }
  return {};
}

}  // namespace camrig::bench
