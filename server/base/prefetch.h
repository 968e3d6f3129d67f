#pragma once

#include <cstddef>

namespace camrig {

// Asks the CPU to start loading memory that will soon be read. It has no other effect.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine) {
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  }
}

}  // namespace camrig
