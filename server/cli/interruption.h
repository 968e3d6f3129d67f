#pragma once

#include <chrono>

// Lets a polling loop end cleanly on SIGINT or SIGTERM.
namespace camrig {

// The longest that such a loop should wait before it asks `interrupted` again.
inline constexpr std::chrono::duration<double> kInterruptionDelay{0.1};

// A second signal of the same kind ends the program at once.
void catch_interruptions();

bool interrupted();

}  // namespace camrig
