#pragma once

#include <string>
#include <string_view>

#include "camera/pose.h"
#include "math/frame.h"

namespace camrig {

inline constexpr std::string_view kPoseTableHeader = "time,camera,x,y,z,qx,qy,qz,qw,fov,cut\n";

// Appends one line, stamped `pose.time`, converting the pose from the program's own frame to
// `frame`. The default frame converts nothing, so it also suits a pose that is already converted.
void append_pose_row(std::string& table, std::string_view camera, const Pose& pose, Frame frame);

// Parts of such a line, for other formats. Each number is followed by `separator`, and none is
// "-0".
void append_decimal(std::string& table, double number, int decimals, char separator);
// As a cell that a spreadsheet will take for text, and then a comma.
void append_name(std::string& table, std::string_view name);
// x, y, z, qx, qy, qz and qw.
void append_placement(std::string& table, const Pose& pose, Frame frame, char separator);

}  // namespace camrig
