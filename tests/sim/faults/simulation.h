#pragma once

#include <cstdint>

#include "sim/faults/story.h"

namespace camrig::faults {

// One seed: a storm of faults, then a calm. Throws `Violation` at the first broken promise.
void simulate(std::uint64_t seed, Tally& tally);

}  // namespace camrig::faults
