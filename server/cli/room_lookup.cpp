#include "cli/room_lookup.h"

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

}  // namespace camrig
