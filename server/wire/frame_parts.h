#pragma once

#include <string>
#include <vector>

namespace camrig::v1 {
class Frame;
}

namespace camrig {

// A frame as serialized `ServerMessage`s that each fit a datagram and can be used alone.
std::vector<std::string> to_datagrams(const v1::Frame& frame);

}  // namespace camrig
