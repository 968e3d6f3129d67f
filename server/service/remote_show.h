#pragma once

#include <functional>
#include <string>

#include "service/session.h"
#include "service/show.h"

namespace camrig::v1 {
class ClientMessage;
class ServerMessage;
}  // namespace camrig::v1

namespace camrig {

// What a relay shows: a room of another server, as that server's spectators see it. Its ticks come
// from there, and so do the answers to its clients' reads.
class RemoteShow : public Show {
 public:
  using Reply = std::function<void(Result<v1::ServerMessage> reply)>;

  // For a request that `is_read`. It calls `reply` once, perhaps before it returns.
  virtual void fetch(const v1::ClientMessage& request, Frame frame, Seconds now, Reply reply) = 0;

  // The delay that the origin has already applied.
  [[nodiscard]] virtual Seconds spectator_delay() const = 0;
  // Why its ticks have stopped coming. Empty while they come.
  [[nodiscard]] virtual const std::string& stale_cause() const = 0;

  // Tells a client of the room whether its frames are stale.
  void tell_stream(const Session& session) const;

  // The service lets no client of a relay ask for a change, and never steps or reads it itself.
  Result<> apply(const Command& /*command*/) final { return check_world_can_change(); }
  [[nodiscard]] Result<> check_world_can_change() const final { return read_only(); }
  Result<> set_playback(const v1::SetPlayback& /*request*/, v1::Playback& /*reply*/) final {
    return read_only();
  }
  Result<Journal*> journal() final { return read_only(); }
  std::size_t step(Tick /*tick*/) final { return 0; }
  void describe(Frame /*frame*/, v1::Description& /*out*/) const final {}
  [[nodiscard]] Timeline timeline(std::string_view /*camera*/) const final { return {}; }

 private:
  static Failure read_only() { return fail(ErrorCode::PermissionDenied, "a relay only shows"); }
};

}  // namespace camrig
