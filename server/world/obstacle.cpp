#include "world/obstacle.h"

namespace camrig {

Obstacle obstacle_in(Frame frame, Obstacle written) {
  // Adding zero turns -0 into 0, as writing a log does, so that a replay has the same bits.
  written.position = frame.point_in(written.position) + 0.0;
  written.orientation = frame.rotation_in(written.orientation) + Quat(0, 0, 0, 0);
  // Lengths change axes, but keep their signs.
  written.size = (frame.point_in(written.size) * frame.direction_in(Vec3(1))) + 0.0;
  written.radius = frame.length_in(written.radius);
  written.height = frame.length_in(written.height);
  return written;
}

}  // namespace camrig
