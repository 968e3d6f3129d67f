#include "world/obstacle_history.h"

#include <algorithm>

#include "base/limits.h"

namespace camrig {
namespace {

// Times closer than this are the same, whatever rounding did to them.
constexpr Seconds kSameKeyTime = 1e-7;

// Settings further apart than this are single placements: the obstacle waits, and then jumps.
constexpr Seconds kGlideSeconds = 1.5;

}  // namespace

void ObstacleHistory::set(const Obstacle& obstacle, Seconds time, std::uint64_t mapping) {
  // A clock that is mapped afresh can step back over what it had placed in the future.
  while (!keys_.empty() && !removed() && keys_.back().mapping != mapping &&
         keys_.back().time > time) {
    keys_.pop_back();
  }
  // Commands come in order, so one that follows a removal undoes it, whatever its stamp.
  if (!keys_.empty() && removed()) {
    time = std::max(time, keys_.back().time);
  }
  last_set_ = obstacle;
  place({time, mapping, obstacle.shape, ObstacleSolid::of(obstacle), obstacle.target});
}

void ObstacleHistory::remove(Seconds time) {
  place({.time = std::max(time, keys_.back().time)});
}

void ObstacleHistory::place(const Key& key) {
  const std::size_t next = next_after(key.time);
  if (next > keys_.begin_index() && keys_[next - 1].time >= key.time - kSameKeyTime) {
    keys_[next - 1] = key;
  } else if (keys_.end_index() - next <= limits::kReorderSamples) {
    keys_.insert(next, key);
  }
  if (keys_.size() >= limits::kSamplesPerTrack) {
    keys_.pop_front();
  }
}

void ObstacleHistory::forget_before(Seconds time) {
  while (keys_.size() > 1 && keys_[keys_.begin_index() + 1].time <= time) {
    keys_.pop_front();
  }
}

std::size_t ObstacleHistory::next_after(Seconds time) const {
  return keys_.partition_point([time](const Key& key) { return key.time <= time + kSameKeyTime; });
}

const ObstacleHistory::Key& ObstacleHistory::goal_of(std::size_t index) const {
  const Key& key = keys_[index];
  const Key& next = keys_[std::min(index + 1, keys_.end_index() - 1)];
  const bool glides =
      next.time - key.time <= kGlideSeconds && next.shape == key.shape && next.target == key.target;
  return glides ? next : key;
}

std::optional<ObstacleHistory::Seen> ObstacleHistory::at(const Tracks& tracks, Seconds time) const {
  const std::size_t next = next_after(time);
  if (next == keys_.begin_index() || keys_[next - 1].is_removal()) {
    return std::nullopt;
  }
  const Key& key = keys_[next - 1];
  Seen seen{key.solid, key.shape, key.target};
  if (const Key& goal = goal_of(next - 1); goal.time > key.time && time > key.time) {
    seen.solid = solid_between(key.solid, goal.solid, (time - key.time) / (goal.time - key.time));
  }
  if (key.target.empty()) {
    return seen;
  }
  const Track* track = tracks.find(key.target);
  const std::optional<Sighting> carrier = track != nullptr ? track->at(time) : std::nullopt;
  if (!carrier) {
    return std::nullopt;
  }
  const Quat facing = carrier->facing();
  seen.solid.position = carrier->position + (facing * seen.solid.position);
  seen.solid.orientation = facing * seen.solid.orientation;
  return seen;
}

Box ObstacleHistory::bounds(const Tracks& tracks, Seconds from, Seconds to) const {
  Box box;
  std::string_view carrier;
  Box carrier_box;
  const std::size_t end = next_after(to);
  for (std::size_t index = std::max(next_after(from), keys_.begin_index() + 1) - 1; index < end;
       ++index) {
    const Key& key = keys_[index];
    if (key.is_removal()) {
      continue;
    }
    const ObstacleSolid& start = key.solid;
    const ObstacleSolid& goal = goal_of(index).solid;
    const Metres reach = std::max(start.reach(), goal.reach());
    if (key.target.empty()) {
      Box path{start.position, start.position};
      path.cover(goal.position);
      const bool turns = start.orientation != goal.orientation;
      box.cover(path.grown(turns ? Vec3(reach) : glm::max(start.extent(), goal.extent())));
      continue;
    }
    if (std::exchange(carrier, key.target) != key.target) {
      const Track* track = tracks.find(key.target);
      carrier_box = track != nullptr ? track->bounds(from, to) : Box();
    }
    const Metres arm = std::max(glm::length(start.position), glm::length(goal.position));
    box.cover(carrier_box.grown(Vec3(arm + reach)));
  }
  return box;
}

}  // namespace camrig
