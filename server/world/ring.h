#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "math/archive.h"

namespace camrig {

// How much of each history a checkpoint holds: enough to carry it on. The rest is made again from
// the commands that made it.
inline constexpr Seconds kCheckpointedHistory = 0.2;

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
  void clear() { end_ = begin_; }

  void keep(Archive& archive) {
    if (archive.is_loading()) {
      clear();
    }
    keep_from(begin_, archive);
  }

  // For items in order of `time_of(item)`. Keeps only those within `span` of the newest, and two
  // more. When loaded, they take the place of the items from their time on, and older ones stay.
  template <typename TimeOf>
  void keep_recent(Archive& archive, Seconds span, TimeOf time_of) {
    const auto first_from = [&](Seconds time) {
      return partition_point([&](const T& item) { return time_of(item) < time; });
    };
    if (!archive.is_loading()) {
      const std::size_t recent = empty() ? end_ : first_from(time_of(back()) - span);
      keep_from(std::max(recent, begin_ + 2) - 2, archive);
      return;
    }
    Ring loaded;
    loaded.keep(archive);
    end_ = loaded.empty() ? begin_ : first_from(time_of(loaded[0]));
    for (std::size_t index = 0; index < loaded.size(); ++index) {
      const Seconds time = time_of(loaded[index]);
      archive.require(std::isfinite(time) && (empty() || time_of(back()) <= time));
      insert(end_, loaded[index]);
    }
  }

 private:
  void keep_from(std::size_t first, Archive& archive) {
    const std::size_t count = archive.keep_count(end_ - first);
    for (std::size_t index = first; index - first < count && archive.is_sound(); ++index) {
      if (archive.is_loading()) {
        insert(end_, T());
      }
      archive.keep((*this)[index]);
    }
  }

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
