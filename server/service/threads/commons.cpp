#include "service/threads/commons.h"

#include <numeric>

namespace camrig {

std::size_t SharedTotal::total_with(std::size_t thread, std::size_t part) {
  parts_[thread] = part;
  return std::accumulate(parts_.begin(), parts_.end(), std::size_t{0});
}

Commons::Commons(std::size_t room_threads)
    : threads_(room_threads > 1 ? room_threads + 1 : 1),
      rooms_(std::make_shared<RoomDirectory>(threads_ - room_threads, threads_ - 1)),
      reports_(threads_ - 1) {}

void Commons::post(std::size_t thread, std::shared_ptr<const ThreadReport> report) {
  const std::scoped_lock lock(mutex_);
  reports_[thread - 1].swap(report);
}

std::vector<std::shared_ptr<const ThreadReport>> Commons::reports() const {
  const std::scoped_lock lock(mutex_);
  return reports_;
}

}  // namespace camrig
