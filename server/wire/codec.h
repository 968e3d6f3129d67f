#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "wire/framing.h"

namespace camrig::v1 {
class ClientMessage;
class ServerMessage;
}  // namespace camrig::v1

// Whole messages to and from bytes, in either encoding.
namespace camrig {

inline constexpr std::uint32_t kProtocolVersion = 1;

// Safe on any bytes: the time taken is in proportion to their length. `nesting` is at most the
// default.
Result<> decode(Encoding encoding, std::string_view bytes, v1::ClientMessage& out,
                int nesting = limits::kNestingDepth);

std::string encode(Encoding encoding, const v1::ServerMessage& message);

v1::ServerMessage error_message(const Error& error, bool closing = false);

}  // namespace camrig
