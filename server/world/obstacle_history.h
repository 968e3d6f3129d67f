#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "world/box.h"
#include "world/obstacle_solid.h"
#include "world/ring.h"
#include "world/tracks.h"

namespace camrig {

// What one obstacle has been, over recent room time. It moves evenly between settings that come as
// a stream, and otherwise stays as it was last set.
class ObstacleHistory {
 public:
  struct Seen {
    ObstacleSolid solid;  // In world axes.
    Obstacle::Shape shape;
    std::string_view target;
  };

  // `mapping` is that of the source clock which gave `time`, or 0.
  void set(const Obstacle& obstacle, Seconds time, std::uint64_t mapping);
  void remove(Seconds time);
  void forget_before(Seconds time);

  // Nothing, if it did not exist then, or the target that it rides did not.
  [[nodiscard]] std::optional<Seen> at(const Tracks& tracks, Seconds time) const;
  // Holds all that `at` can give between two times.
  [[nodiscard]] Box bounds(const Tracks& tracks, Seconds from, Seconds to) const;

  // These need one `set`.
  [[nodiscard]] const Obstacle& last_set() const { return last_set_; }
  [[nodiscard]] bool removed() const { return keys_.back().is_removal(); }
  [[nodiscard]] bool gone_by(Seconds time) const { return removed() && keys_.back().time < time; }

  void keep(Archive& archive) {
    keys_.keep_recent(archive, kCheckpointedHistory, [](const Key& key) { return key.time; });
    archive.keep(last_set_);
    archive.require(!keys_.empty());
  }

 private:
  struct Key {
    Seconds time = 0;
    std::uint64_t mapping = 0;
    Obstacle::Shape shape = Obstacle::Shape::Unknown;
    ObstacleSolid solid;
    std::string target;

    [[nodiscard]] bool is_removal() const { return shape == Obstacle::Shape::Unknown; }

    void keep(Archive& archive) {
      archive.keep(time, mapping, shape, solid.position, solid.orientation, solid.half_size,
                   solid.radius, target);
    }
  };

  void place(const Key& key);
  // The index of the first key that is not yet in force at `time`.
  [[nodiscard]] std::size_t next_after(Seconds time) const;
  // The key that the one at `index` moves towards, or else that one itself.
  [[nodiscard]] const Key& goal_of(std::size_t index) const;

  Ring<Key> keys_;
  Obstacle last_set_;
};

}  // namespace camrig
