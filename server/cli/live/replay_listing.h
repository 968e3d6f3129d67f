#pragma once

#include <cstdint>
#include <string>

namespace camrig::v1 {
class Playback;
class Pose;
class Timeline;
}  // namespace camrig::v1

// The state of a replay, as text for people.
namespace camrig {

// "replay at 12.30 s, speed 0.25", or "live at 17.30 s".
std::string playhead_text(const v1::Pose& pose);

// "frozen", or "speed 0.25".
std::string speed_text(double rate);

// "log paused at 12.300 s of 0.017 to 60.000 s, speed 1".
std::string playback_text(const v1::Playback& playback);

// "a, b", or whichever of the two is not empty.
std::string listed_parties(const std::string& subject, const std::string& other);

// Its span, and then a table of its cuts, events and gaps in order of time.
std::string to_listing(const v1::Timeline& timeline, std::uint32_t tick_rate, bool is_log);

}  // namespace camrig
