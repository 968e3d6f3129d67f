#pragma once

#include <optional>
#include <string>

#include "room/room.h"

namespace camrig::v1 {
class Frame;
class LogCheckpoint;
class LogTick;
}  // namespace camrig::v1

// How a room that is run again differs from its log, in words. Nothing, if it does not.
namespace camrig {

// Fields that only a later release knows do not count.
std::optional<std::string> pose_difference(const v1::Frame& logged, const v1::Frame& now);

// Running the room does not read a tick's imprint, but every seek does.
std::optional<std::string> imprint_difference(const v1::LogTick& logged, const Imprint& now);

// The checkpoint must be this build's.
std::optional<std::string> state_difference(const v1::LogCheckpoint& logged, const Room& now);

}  // namespace camrig
