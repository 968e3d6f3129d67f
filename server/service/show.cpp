#include "service/show.h"

#include "wire/poses.h"
#include "world/obstacles.h"

namespace camrig {

std::size_t ShowView::things_to_see() const {
  return world().targets().tracks().all().size() + world().scenery().obstacles().all().size();
}

bool ShowView::write_sights(Frame frame, v1::Pose& out) const {
  write_targets_seen(world().targets(), frame, out);
  write_obstacles_seen(world().scenery(), world().targets().tracks(), frame, out);
  return true;
}

}  // namespace camrig
