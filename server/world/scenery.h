#pragma once

#include <memory>
#include <utility>

#include "world/level.h"

namespace camrig {

// All that a camera cannot pass or see through.
class Scenery {
 public:
  // Null for none. A level has no history: every playhead sees the new one at once.
  void set_level(std::shared_ptr<const Level> level) { level_ = std::move(level); }
  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }

  [[nodiscard]] bool empty() const { return level_ == nullptr; }

 private:
  std::shared_ptr<const Level> level_;
};

}  // namespace camrig
