#include "world/driver.h"

#include <utility>

namespace camrig {
namespace {

// A first report numbered above this has not just lost the ones before it. They went to an earlier
// connection or camera, which has already had its totals.
constexpr std::uint32_t kLatestFirstSequence = 32;

bool is_active(const InputState& now, const InputState& before) {
  return now.look_degrees != before.look_degrees || now.roll_degrees != before.roll_degrees ||
         now.zoom != before.zoom || now.pan != before.pan || now.move != Vec3(0);
}

}  // namespace

void Driver::report(ClientId client, const InputState& state, Seconds now) {
  const auto [entry, is_first] = last_reports_.try_emplace(client);
  if (!is_first && state.sequence <= entry->second.sequence) {
    return;
  }
  InputState before = std::exchange(entry->second, state);
  if (is_first && state.sequence > kLatestFirstSequence) {
    before = state;
  }

  const bool active = is_active(state, before);
  const bool seat_free = now >= seated_until_ && (active || client_ == 0);
  if (client != client_ && !seat_free) {
    return;
  }
  client_ = client;
  sequence_ = state.sequence;
  heard_until_ = now + kHoldSeconds;
  if (active) {
    seated_until_ = heard_until_;
  }
  pending_.yaw += to_radians(state.look_degrees.x - before.look_degrees.x);
  pending_.pitch += to_radians(state.look_degrees.y - before.look_degrees.y);
  pending_.roll += to_radians(state.roll_degrees - before.roll_degrees);
  pending_.zoom += state.zoom - before.zoom;
  pending_.pan += state.pan - before.pan;
  pending_.move = state.move;
}

void Driver::leave(ClientId client) {
  if (client == 0) {  // The server itself, and so everyone.
    *this = {};
    return;
  }
  last_reports_.erase(client);
  if (client == client_) {
    pending_.move = Vec3(0);
    seated_until_ = 0;
  }
}

Controls Driver::take(Seconds now) {
  if (now > heard_until_) {
    pending_.move = Vec3(0);
  }
  return std::exchange(pending_, Controls{.move = pending_.move});
}

}  // namespace camrig
