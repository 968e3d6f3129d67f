#pragma once

#include <string>

namespace camrig::v1 {
class Frame;
}

namespace camrig {

// A `ServerMessage` that holds `frame`, in Protobuf's JSON mapping with zero values written. Frames
// go out every tick, and Protobuf's own writer, which works by reflection, would take most of it.
std::string frame_to_json(const v1::Frame& frame);

}  // namespace camrig
