#include "camera/catalogue.h"

#include <vector>

#include "camera/rigs/rigs.h"
#include "camera/settings.h"

namespace camrig {
namespace {

std::vector<RigType> with_tables(std::vector<RigType> types) {
  const Params defaults;
  for (RigType& type : types) {
    ParamReader reader(defaults, nullptr);
    Stages stages;
    read_camera(reader, type, *type.make(), stages);
    type.kind.table = reader.table();
  }
  return types;
}

}  // namespace

std::span<const RigType> rig_catalogue() {
  static const std::vector<RigType> catalogue = with_tables({
      first_person_rig(),
      follow_rig(),
      chase_rig(),
      boom_rig(),
      orbit_rig(),
      turntable_rig(),
      viewer_rig(),
      fly_rig(),
      head_rig(),
      tripod_rig(),
      group_rig(),
      rail_rig(),
      keyframes_rig(),
      director_rig(),
  });
  return catalogue;
}

}  // namespace camrig
