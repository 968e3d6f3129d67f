#pragma once

#include <memory>

#include "camera/stages/stage.h"

namespace camrig {

// Moves the camera so that the scenery does not hide its subject (docs/levels.md).
std::unique_ptr<Stage> make_avoid_stage();

// Keeps `point` where it is on the picture while the camera goes to `position`.
void move_keeping_in_frame(Shot& shot, const Vec3& position, const Vec3& point);

}  // namespace camrig
