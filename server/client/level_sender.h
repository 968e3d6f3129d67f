#pragma once

#include <cstdint>
#include <span>

#include "base/result.h"
#include "camrig/messages.h"

namespace camrig::client {

class Session;

// Sends levels of any size, in parts that each fit a message (docs/writing-a-client.md).
class LevelSender {
 public:
  Result<> send(Session& session, std::span<const Vec3> vertices,
                std::span<const std::uint32_t> triangles);

 private:
  bool unfinished_ = false;  // The server may still hold parts of the last level.
};

}  // namespace camrig::client
