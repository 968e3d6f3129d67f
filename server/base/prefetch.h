#pragma once

#include <array>
#include <cstddef>

namespace camrig {

// Asks the CPU to start loading memory that will soon be read. It has no other effect, so the
// memory may even have been freed.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  const auto* first = static_cast<const char*>(start);
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine) {
    __builtin_prefetch(first + offset);
  }
  // What starts in the middle of a line can end in one more.
  __builtin_prefetch(first + bytes - 1);
  // g++ takes a function that only prefetches to do nothing, and drops the calls to it.
  asm volatile("");
}

// Scattered memory that one step expects the next to read, noted so that it can all be asked for
// at once. What does not fit is left out.
class Footprint {
 public:
  void clear() { count_ = 0; }

  template <typename T>
  void add(const T& item) {
    if (count_ < spans_.size()) {
      spans_[count_++] = {&item, sizeof(T)};
    }
  }

  void prefetch_all() const {
    for (std::size_t index = 0; index < count_; ++index) {
      prefetch(spans_[index].start, spans_[index].bytes);
    }
  }

 private:
  struct Span {
    const void* start = nullptr;
    std::size_t bytes = 0;
  };

  std::size_t count_ = 0;
  std::array<Span, 23> spans_;
};

}  // namespace camrig
