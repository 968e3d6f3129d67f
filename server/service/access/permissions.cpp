#include "service/access/permissions.h"

#include "camrig/v1/camrig.pb.h"
#include "service/served_room.h"

namespace camrig {
namespace {

enum class Power : std::uint8_t { Watch, ChangeWorld, WorkCameras, RunRoom };

// There is no default, so a message that is added to the schema does not compile until it is here.
Power power_needed(const v1::ClientMessage& message) {
  using Message = v1::ClientMessage;
  switch (message.body_case()) {
    case Message::BODY_NOT_SET:  // It is refused later, as invalid.
    case Message::kHello:
    case Message::kPing:
    case Message::kAttach:
    case Message::kSubscribe:
    case Message::kDescribe:
    case Message::kGetLevel:
    case Message::kGetTimeline:
      return Power::Watch;
    case Message::kTargets:
    case Message::kSetTarget:
    case Message::kRemoveTarget:
    case Message::kEvent:
    case Message::kSetLevel:
    case Message::kSetObstacle:
    case Message::kRemoveObstacle:
      return Power::ChangeWorld;
    case Message::kInput:
      return message.input().camera().empty() ? Power::ChangeWorld : Power::WorkCameras;
    case Message::kSetCamera:
    case Message::kRemoveCamera:
    case Message::kSetPlayhead:
      return Power::WorkCameras;
    case Message::kSetPlayback:
    case Message::kRecord:
      break;
  }
  return Power::RunRoom;
}

bool has_power(const Session& session, Power power) {
  switch (session.role) {
    case Role::Spectator:
      // Its camera commands can reach only cameras of its own.
      return power == Power::Watch || power == Power::WorkCameras;
    case Role::Feeder:
      return power == Power::Watch || power == Power::ChangeWorld;
    case Role::Operator:
      return true;
  }
  return false;
}

std::string request_name(const v1::ClientMessage& message) {
  if (message.has_input()) {
    return message.input().camera().empty() ? "input for a target" : "input for a camera";
  }
  return v1::ClientMessage::descriptor()->FindFieldByNumber(message.body_case())->json_name();
}

}  // namespace

Result<> check_permitted(const v1::ClientMessage& message, const Session& session) {
  const Power power = power_needed(message);
  // Before a hello there is no role, and every request is refused for that reason.
  if (session.room == nullptr) {
    return {};
  }
  if (session.room->remote() != nullptr && power != Power::Watch) {
    return fail(ErrorCode::PermissionDenied,
                "this is a relay, which only shows; send {} to its origin", request_name(message));
  }
  if (has_power(session, power)) {
    return {};
  }
  return fail(ErrorCode::PermissionDenied, "a {} may not send {}; that takes the token of {}",
              name_of(session.role), request_name(message),
              power == Power::ChangeWorld ? "a feeder or an operator" : "an operator");
}

}  // namespace camrig
