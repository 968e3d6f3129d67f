#pragma once

#include <memory>
#include <vector>

#include "camera/pose.h"

namespace camrig::director {

// Shares directions with poses, and uses each again once nothing holds it, so that a cut need not
// allocate.
class DirectionPool {
 public:
  DirectionPool() = default;
  // A copy starts empty. What two pools held would never seem free to either.
  DirectionPool(const DirectionPool& /*other*/) {}
  DirectionPool& operator=(const DirectionPool&) = delete;
  ~DirectionPool() = default;

  // A copy that stays as it is for as long as anyone holds it.
  std::shared_ptr<const Direction> share(const Direction& direction);

 private:
  std::vector<std::shared_ptr<Direction>> made_;
};

// Lets it take any names without allocating.
void reserve_names(Direction& direction);

}  // namespace camrig::director
