#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace camrig::v1 {
class ClientMessage;
}

namespace camrig::client {

// Serializes a message. `Targets` that pass `most_bytes` become several messages with the same
// time, unless they have an id, which is answered only once. Fails if anything else is too large.
Result<std::vector<std::string>> serialize_within(const v1::ClientMessage& message,
                                                  std::size_t most_bytes);

}  // namespace camrig::client
