#pragma once

#include "math/frame.h"
#include "room/room.h"

namespace camrig::v1 {
class Description;
}

namespace camrig {

// The room's tick, cameras, targets and scenery.
void describe_room(const Room& room, Frame frame, v1::Description& out);

// Every rig and mover.
void describe_catalogue(Frame frame, v1::Description& out);

}  // namespace camrig
