#pragma once

#include "room/room.h"

namespace camrig {

// What `command` asks of `camera`, in room time. It refuses a time that `room` is far from having.
Result<Cue> cue_for(const SetPlayhead& command, const Camera& camera, const Room& room);

}  // namespace camrig
