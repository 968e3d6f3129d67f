#pragma once

#include <cstdint>

namespace camrig::bench {

// How often this thread has called `operator new`, in any of its forms.
std::uint64_t allocations_so_far();

}  // namespace camrig::bench
