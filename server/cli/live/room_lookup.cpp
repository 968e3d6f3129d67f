#include "cli/live/room_lookup.h"

#include <vector>

#include "base/text.h"

namespace camrig {

Result<v1::Description> describe_room(client::Connection& connection) {
  v1::ClientMessage message;
  message.mutable_describe()->set_skip_catalogue(true);
  const auto reply = connection.request(std::move(message));
  CAMRIG_TRY(reply);
  return reply->description();
}

Result<> refuse_spectator(client::Connection& connection, std::string_view deed,
                          std::string_view whose) {
  if (connection.welcome().role() != v1::SPECTATOR) {
    return {};
  }
  if (connection.welcome().relay()) {
    return fail(ErrorCode::PermissionDenied,
                "this is a relay, which only shows; to {}, give --server the address of its origin",
                deed);
  }
  return fail(ErrorCode::PermissionDenied,
              "this client is let in as a spectator, and a spectator may not {}; give {} token, as "
              "CAMRIG_TOKEN or --token",
              deed, whose);
}

std::string what_is_held_back(const client::Connection& connection) {
  const v1::Welcome& welcome = connection.welcome();
  if (welcome.role() != v1::SPECTATOR || welcome.spectator_delay() <= 0) {
    return {};
  }
  return fmt::format(
      "a spectator sees the room as it was {:g} s ago, and only cameras with at least that delay",
      welcome.spectator_delay());
}

Failure not_found_in(const v1::Description& room, const Error& error) {
  std::vector<std::string_view> others(room.rooms().begin(), room.rooms().end());
  std::erase(others, room.room());
  if (room.cameras().empty() && room.targets().empty()) {
    if (const std::string guess = did_you_mean(room.room(), others); !guess.empty()) {
      return fail(error.code, "room {} is empty{}", quote(room.room()), guess);
    }
  }
  return fail(error.code, "in room {}, {}", quote(room.room()), error.message);
}

Failure placed_refusal(client::Connection& connection, const Error& refusal) {
  if (refusal.code == ErrorCode::NotFound) {
    if (const auto room = describe_room(connection)) {
      return not_found_in(*room, refusal);
    }
  }
  return Failure(refusal);
}

}  // namespace camrig
