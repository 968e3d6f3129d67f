#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace camrig::fuzz {

// SplitMix64. One is made for each mutation, so it must be quick to seed.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31U);
  }

  std::size_t below(std::size_t count) { return bits() % count; }
  int index(int count) { return static_cast<int>(below(count)); }
  bool one_in(std::size_t count) { return below(count) == 0; }

  double between(double low, double high) {
    const double fraction = static_cast<double>(bits() >> 11U) * 0x1p-53;
    return low + (fraction * (high - low));
  }

  template <typename Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }

  template <typename Item>
  Item one_of(std::initializer_list<Item> items) {
    return std::data(items)[below(items.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace camrig::fuzz
