#include "camera/director/direction_pool.h"

#include <algorithm>

#include "base/limits.h"

namespace camrig::director {

std::shared_ptr<const Direction> DirectionPool::share(const Direction& direction) {
  // A timeline holds one for each cut in the room's history: about 30 at most, by default.
  constexpr std::size_t kMostPooled = 64;
  auto spare = std::ranges::find_if(made_, [](const auto& made) { return made.use_count() == 1; });
  if (spare == made_.end()) {
    if (made_.size() == kMostPooled) {
      return std::make_shared<const Direction>(direction);
    }
    spare = made_.insert(spare, std::make_shared<Direction>());
    reserve_names(**spare);
  }
  // Its last holder may have been another thread. Raising the count first orders the write after
  // that thread's reads, which reading the count does not.
  std::shared_ptr<Direction> shared = *spare;
  *shared = direction;
  return shared;
}

void reserve_names(Direction& direction) {
  for (std::string* name :
       {&direction.source, &direction.subject, &direction.other, &direction.event}) {
    name->reserve(limits::kNameBytes);
  }
}

}  // namespace camrig::director
