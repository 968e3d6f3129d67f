#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace camrig {

// A queue that stops allocating once it has reached its working size. An item keeps its index when
// older ones are dropped, so a reader can remember where it was.
template <typename T>
class Ring {
 public:
  [[nodiscard]] std::size_t begin_index() const { return begin_; }
  [[nodiscard]] std::size_t end_index() const { return end_; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] bool empty() const { return begin_ == end_; }

  T& operator[](std::size_t index) { return slots_[index & mask_]; }
  const T& operator[](std::size_t index) const { return slots_[index & mask_]; }
  T& back() { return (*this)[end_ - 1]; }
  [[nodiscard]] const T& back() const { return (*this)[end_ - 1]; }

  // The index of the first item that fails `is_early`. All that pass must come before it.
  template <typename IsEarly>
  [[nodiscard]] std::size_t partition_point(IsEarly is_early) const {
    std::size_t low = begin_;
    std::size_t high = end_;
    while (low < high) {
      const std::size_t middle = low + ((high - low) / 2);
      if (is_early((*this)[middle])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  // Moves the items from `index` on up by one.
  void insert(std::size_t index, const T& item) {
    if (size() == slots_.size()) {
      grow();
    }
    for (std::size_t to = end_++; to > index; --to) {
      (*this)[to] = (*this)[to - 1];
    }
    (*this)[index] = item;
  }

  void pop_front() { ++begin_; }
  void pop_back() { --end_; }

 private:
  void grow() {
    std::vector<T> larger(std::max<std::size_t>(4, slots_.size() * 2));
    const std::size_t larger_mask = larger.size() - 1;
    for (std::size_t index = begin_; index < end_; ++index) {
      larger[index & larger_mask] = (*this)[index];
    }
    slots_ = std::move(larger);
    mask_ = larger_mask;
  }

  std::vector<T> slots_;  // A power of two of them.
  std::size_t mask_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace camrig
