#include "movers/catalogue.h"

#include <vector>

#include "movers/moved_target.h"

namespace camrig {

std::span<const MoverType> mover_catalogue() {
  static const std::vector<MoverType> catalogue = [] {
    std::vector<MoverType> types{steer_mover(), path_mover()};
    for (MoverType& type : types) {
      type.kind.table = MovedTarget::table_of(type);
    }
    return types;
  }();
  return catalogue;
}

}  // namespace camrig
