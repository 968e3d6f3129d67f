#pragma once

#include "base/result.h"
#include "service/session.h"

namespace camrig::v1 {
class ClientMessage;
}

namespace camrig {

// The role table, for every transport. It looks at the kind of request and not at what that names,
// so a refusal tells nothing about the room.
Result<> check_permitted(const v1::ClientMessage& message, const Session& session);

}  // namespace camrig
