#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "service/rooms.h"
#include "service/session.h"
#include "wire/salvage.h"

namespace camrig::v1 {
class SetLevel;
}

namespace camrig {

// Runs `work` off the service's thread, and later `then` on it, with the time. Jobs are done in the
// order given.
using Background =
    std::function<void(std::function<void()> work, std::function<void(Seconds now)> then)>;

// Gathers the levels that clients send in parts, and has them indexed in the background.
class LevelLoader {
 public:
  using OnBuilt = std::function<void(Result<SetLevel> level, Seconds now)>;

  LevelLoader(const Rooms& rooms, Background background)
      : rooms_(rooms), background_(std::move(background)) {}

  // A refusal drops the client's earlier parts. If it is not `awaited`, the later parts are already
  // on their way, and are refused as they come, so that they are not taken for a whole level.
  Result<> add_part(const Session& session, const v1::SetLevel& part, bool awaited, Seconds now);

  // Follows the last part.
  void build(ClientId client, OnBuilt on_built);

  // The client sent a message that could not be read. If it was a part, it counts as a refused one.
  // If it only may have been, a level that is half sent cannot be finished.
  void lose_part(ClientId client, LostPart part, bool awaited);
  void forget(ClientId client);
  // Drops the parts of clients that have stopped sending them.
  void expire(Seconds now);

  // Tells the other threads the bytes of the levels here, with those on their way and `wanted`
  // more. Returns the server's total.
  std::size_t post_bytes(std::size_t wanted = 0);

  // Freeing a large level would hold up a tick.
  void dispose_of(std::shared_ptr<const void> memory);

 private:
  struct Upload {
    std::vector<Mesh> parts;  // Joined in the background, since that copies them all.
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::size_t bytes = 0;
    Seconds last_heard = 0;
  };

  Result<> take(const Session& session, const v1::SetLevel& part, Seconds now);
  Result<> check_memory_for(std::size_t bytes);
  void refuse(ClientId client, bool more_are_coming);
  void drop(ClientId client);

  const Rooms& rooms_;
  Background background_;
  std::map<ClientId, Upload> uploads_;
  std::map<ClientId, std::string> dropped_;  // Why each client's next part must be refused.
  std::size_t pending_bytes_ = 0;            // Half sent, or being indexed.
};

}  // namespace camrig
