#pragma once

#include "math/frame.h"
#include "room/room.h"

namespace camrig::v1 {
class CameraInfo;
class Description;
}  // namespace camrig::v1

namespace camrig {

// All but its pose.
void describe_camera(const Camera& camera, Frame frame, v1::CameraInfo& out);

// The room's settings, targets and scenery.
void describe_world(const Room& room, Frame frame, v1::Description& out);

// Those, and its tick and cameras.
void describe_room(const Room& room, Frame frame, v1::Description& out);

// Every rig and mover.
void describe_catalogue(Frame frame, v1::Description& out);

}  // namespace camrig
