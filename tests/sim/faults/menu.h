#pragma once

#include <string>

#include "sim/faults/story.h"

namespace camrig::faults {

// What a role should be told about its right to a request. It may still be refused for other
// causes.
enum class Right : std::uint8_t { Granted, Denied, Depends };

struct Request {
  std::string body;  // As JSON: one field of `ClientMessage`, without braces.
  Right right = Right::Depends;
};

// Any request that can follow a hello, whether or not `role` may make it. The rights here are
// written from docs/security.md, and share nothing with the server's table.
Request draw_request(Run& run, const Story& story, Role role);

}  // namespace camrig::faults
