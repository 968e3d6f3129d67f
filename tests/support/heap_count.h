#pragma once

#include <cstdint>

namespace camrig::test {

// How often this thread has called `operator new`, in any of its forms.
std::uint64_t allocations_so_far();

}  // namespace camrig::test
