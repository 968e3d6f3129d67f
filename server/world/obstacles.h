#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "math/state_hash.h"
#include "world/obstacle_history.h"
#include "world/obstacle_tree.h"

namespace camrig {

// A room's obstacles, by name. Queries fill a cache, so threads cannot share it.
class Obstacles {
 public:
  using Map = std::map<std::string, ObstacleHistory, std::less<>>;

  // `set` needs this to have passed, and sound values.
  [[nodiscard]] Result<> check_room_for(std::string_view name) const;
  // As those of `ObstacleHistory`.
  void set(const Obstacle& obstacle, Seconds time, std::uint64_t mapping = 0);
  Result<> remove(std::string_view name, Seconds time);
  void forget_before(Seconds time);

  // These include removed obstacles, for as long as a playhead could still reach them.
  [[nodiscard]] const Map& all() const { return histories_; }

  // Calls `visit(number, solid)`, in no set order, for at least those within `reach` of a line.
  // Numbers are in order of name. Those that ride the target `ignored` are left out.
  template <typename Visit>
  void along(const Tracks& tracks, Seconds time, std::string_view ignored, const Vec3& from,
             const Vec3& to, Metres reach, const Visit& visit) const {
    tree_at(tracks, time).along(from, to - from, reach + kSlack, [&](std::uint32_t number) {
      const std::optional<ObstacleHistory::Seen> seen = numbered_[number]->at(tracks, time);
      if (seen && (ignored.empty() || seen->target != ignored)) {
        visit(number, seen->solid);
      }
    });
  }

  // Covers every change so far.
  void hash(StateHash& hash) const { hash.add(changes_.value()); }

  // As `Tracks::keep`.
  void keep(Archive& archive);

 private:
  // A tree of where the obstacles go in one slice of time. It serves every playhead in that slice.
  struct Slice {
    ObstacleTree tree;
    std::optional<std::int64_t> number;
    std::uint64_t revision = 0;
  };

  static constexpr Seconds kSliceSeconds = 0.25;
  static constexpr std::size_t kSlices = 61;  // A prime, so that round delays get one each.
  static constexpr Metres kSlack = 1e-5;      // Covers rounding.

  void renumber();
  [[nodiscard]] const ObstacleTree& tree_at(const Tracks& tracks, Seconds time) const;

  Map histories_;
  std::vector<const ObstacleHistory*> numbered_;
  mutable std::array<Slice, kSlices> slices_;
  std::uint64_t revision_ = 0;
  bool has_had_riders_ = false;
  StateHash changes_;
};

}  // namespace camrig
