#pragma once

namespace camrig::test {

// Sanitized code is some fifty times slower, so there a test that sweeps seeds or bytes takes only
// a sample of them.
#ifdef CAMRIG_SANITIZED
inline constexpr bool kSampleOnly = true;
#else
inline constexpr bool kSampleOnly = false;
#endif

}  // namespace camrig::test
