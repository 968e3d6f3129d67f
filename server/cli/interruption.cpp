#include "cli/interruption.h"

#include <csignal>

namespace camrig {
namespace {

volatile std::sig_atomic_t interruption_seen = 0;

}  // namespace

void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interruption_seen = 1; };
  // Without SA_RESTART, so that a write to a full pipe gives up.
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() {
  return interruption_seen != 0;
}

}  // namespace camrig
