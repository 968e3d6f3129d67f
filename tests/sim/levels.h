#pragma once

#include <random>

#include "room/command.h"

// Levels made of boxes.
namespace camrig::test {

// The engine's numbers are the same with every standard library, and a distribution's are not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  double between(double low, double high) {
    return low + ((high - low) * static_cast<double>(engine_()) * 0x1p-32);
  }
  std::size_t below(std::size_t count) { return engine_() % count; }

 private:
  std::mt19937 engine_;
};

struct Box {
  Vec3 low;
  Vec3 high;
};

inline constexpr Box kGround{{-100, -1, -100}, {100, 0, 100}};

Mesh mesh_of(const std::vector<Box>& boxes);
SetLevel level_of(const Mesh& mesh);

// Four rooms round the origin, 20 m across in all, joined by doorways. Ceilings are of any height
// from 2.3 m, and there are posts, pillars and crates. `kHouseStart` is always free.
Mesh house(unsigned seed);
inline constexpr Vec3 kHouseStart{1, 0, 1};

}  // namespace camrig::test
