#pragma once

#include <string_view>

#include "base/result.h"
#include "camrig/messages.h"

namespace google::protobuf {
class Struct;
}

namespace camrig::v1 {
class Description;
class Event;
class Frame;
class Obstacle;
class Playback;
class Recording;
class TargetUpdate;
class Timeline;
}  // namespace camrig::v1

// Between the installed headers' structs and Protobuf's messages.
namespace camrig::client {

ServerError to_public(const Error& error);
Frame to_public(const v1::Frame& frame);
Description to_public(const v1::Description& description);
Playback to_public(const v1::Playback& playback);
Timeline to_public(const v1::Timeline& timeline);
Recording to_public(const v1::Recording& recording);

// A string that is not UTF-8 makes its whole message unreadable, id and all, so the server could
// neither name the field nor answer the request.
Result<> check_text(std::string_view field, std::string_view text);

Result<> write_params(const Params& params, google::protobuf::Struct& written);
Result<> write_update(const TargetUpdate& update, v1::TargetUpdate& written);
Result<> write_game_event(const GameEvent& event, v1::Event& written);
Result<> write_plain_obstacle(const Obstacle& obstacle, v1::Obstacle& written);

}  // namespace camrig::client
