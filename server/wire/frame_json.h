#pragma once

#include <string>

namespace camrig::v1 {
class Frame;
class Pose;
}  // namespace camrig::v1

namespace camrig {

class JsonWriter;

// Makes `out` the frame's tick and poses, in Protobuf's JSON mapping with zero values written.
// Frames go out every tick, and Protobuf's own writer, which works by reflection, would take most
// of it.
void write_frame_fields_json(const v1::Frame& frame, std::string& out);

// Adds its fields to an object that is open.
void write_pose_json(const v1::Pose& pose, JsonWriter& json);

}  // namespace camrig
