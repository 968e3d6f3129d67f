#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "world/level.h"
#include "world/tracks.h"

namespace camrig {

class Obstacles;
class Scenery;
class StateHash;

// The level and the obstacles as they stand at one instant. It is cheap to make and to copy. No
// query allocates, and each gives the same bits on every CPU.
class Solids {
 public:
  Solids(const Scenery& scenery, const Tracks& tracks, Seconds time, std::string_view ignored)
      : scenery_(&scenery), tracks_(&tracks), time_(time), ignored_(ignored) {}

  [[nodiscard]] std::optional<Contact> nearest(const Vec3& point, Metres within) const;

  // A sphere that starts in touch with a surface is stopped by it, at fraction 0, only if it moves
  // further in.
  [[nodiscard]] std::optional<Hit> sweep(const Vec3& from, const Vec3& to, Metres radius) const;

  // Whether anything lies on the straight line between two points.
  [[nodiscard]] bool blocked(const Vec3& from, const Vec3& to) const;

 private:
  const Scenery* scenery_;
  const Tracks* tracks_;
  Seconds time_;
  std::string_view ignored_;
};

// All that a camera cannot pass or see through.
class Scenery {
 public:
  Scenery();
  Scenery(Scenery&& other) noexcept;
  Scenery& operator=(Scenery&& other) noexcept;
  ~Scenery();

  // Null for none. A level has no history: every playhead sees the new one at once.
  void set_level(std::shared_ptr<const Level> level) { level_ = std::move(level); }
  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
  // 0 for none.
  [[nodiscard]] std::uint64_t level_id() const { return level_ ? level_->id() : 0; }

  Obstacles& obstacles() { return *obstacles_; }
  [[nodiscard]] const Obstacles& obstacles() const { return *obstacles_; }

  // These two count removed obstacles, for as long as a playhead could still reach them.
  [[nodiscard]] bool has_obstacles() const;
  [[nodiscard]] bool empty() const { return level_ == nullptr && !has_obstacles(); }
  // All that was ever set has been removed.
  [[nodiscard]] bool is_cleared() const;

  void hash(StateHash& hash) const;

  // Leaves out the obstacles that ride the target named `ignored`, so that a subject's own body
  // does not hide it.
  [[nodiscard]] Solids at(const Tracks& tracks, Seconds time, std::string_view ignored = {}) const {
    return {*this, tracks, time, ignored};
  }

 private:
  std::shared_ptr<const Level> level_;
  std::unique_ptr<Obstacles> obstacles_;
};

}  // namespace camrig
