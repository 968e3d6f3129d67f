#pragma once

#include "camera/rig.h"

// Each is defined in the file of its name, and listed in camera/catalogue.cpp.
namespace camrig {

RigType first_person_rig();
RigType follow_rig();
RigType chase_rig();
RigType boom_rig();
RigType orbit_rig();
RigType turntable_rig();
RigType viewer_rig();
RigType fly_rig();
RigType head_rig();
RigType tripod_rig();
RigType group_rig();
RigType rail_rig();
RigType keyframes_rig();
RigType director_rig();

}  // namespace camrig
