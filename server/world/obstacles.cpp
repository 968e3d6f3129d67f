#include "world/obstacles.h"

#include <cmath>

#include "base/limits.h"
#include "base/text.h"

namespace camrig {

Result<> Obstacles::check_room_for(std::string_view name) const {
  if (histories_.size() >= limits::kObstaclesPerRoom && !histories_.contains(name)) {
    return over_limit("obstacles",
                      "the room is at its limit of {} obstacles, counting those removed lately",
                      limits::kObstaclesPerRoom);
  }
  return {};
}

void Obstacles::set(const Obstacle& obstacle, Seconds time, std::uint64_t mapping) {
  const auto [entry, is_new] = histories_.try_emplace(obstacle.name);
  entry->second.set(obstacle, time, mapping);
  if (is_new) {
    renumber();
  }
  ++revision_;
  has_had_riders_ = has_had_riders_ || !obstacle.target.empty();
  changes_.add(std::string_view(obstacle.name), time, static_cast<int>(obstacle.shape),
               obstacle.position, obstacle.orientation, obstacle.size, obstacle.radius,
               obstacle.height, std::string_view(obstacle.target));
}

Result<> Obstacles::remove(std::string_view name, Seconds time) {
  const auto found = histories_.find(name);
  if (found == histories_.end() || found->second.removed()) {
    std::vector<std::string_view> names;
    for (const auto& [known, history] : histories_) {
      if (!history.removed()) {
        names.push_back(known);
      }
    }
    return no_such("obstacle", name, names);
  }
  found->second.remove(time);
  changes_.add(name, time);
  return {};
}

void Obstacles::forget_before(Seconds time) {
  for (auto& [name, history] : histories_) {
    history.forget_before(time);
  }
  if (std::erase_if(histories_, [&](const auto& entry) { return entry.second.gone_by(time); }) >
      0) {
    renumber();
  }
}

void Obstacles::keep(Archive& archive) {
  archive.keep(histories_, has_had_riders_, changes_);
  if (archive.is_loading()) {
    renumber();
  }
}

void Obstacles::renumber() {
  numbered_.clear();
  for (const auto& [name, history] : histories_) {
    numbered_.push_back(&history);
  }
  for (Slice& slice : slices_) {
    slice.tree.reserve(numbered_.size());
    slice.number.reset();
  }
}

const ObstacleTree& Obstacles::tree_at(const Tracks& tracks, Seconds time) const {
  const double whole = std::floor(time / kSliceSeconds);
  const auto number = static_cast<std::int64_t>(whole);
  Slice& slice = slices_[static_cast<std::uint64_t>(number) % kSlices];
  // Both only rise, so the sum changes whenever either does.
  const std::uint64_t revision = revision_ + (has_had_riders_ ? tracks.revision() : 0);
  const bool is_new = slice.number != number;
  if (is_new) {
    slice.tree.resize(numbered_.size());
  }
  if (is_new || slice.revision != revision) {
    const Seconds start = whole * kSliceSeconds;
    const auto bounds_of = [&](std::uint32_t obstacle) {
      return numbered_[obstacle]->bounds(tracks, start, start + kSliceSeconds);
    };
    slice.tree.fit(bounds_of, is_new);
    slice.number = number;
    slice.revision = revision;
  }
  return slice.tree;
}

}  // namespace camrig
