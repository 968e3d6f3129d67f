#pragma once

#include <cstdint>
#include <optional>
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

// The id of a message that `decode` refused, if that much can be read.
std::optional<std::uint32_t> salvage_id(Encoding encoding, std::string_view bytes);

// What can be told of a message that `decode` refused.
enum class LostPart : std::uint8_t {
  Unknown,  // Nothing shows that it is a `SetLevel`.
  Last,     // A `SetLevel` that is certainly without `more`.
  Any,      // A `SetLevel` that more parts may follow.
};
LostPart salvage_level_part(Encoding encoding, std::string_view bytes);

std::string encode(Encoding encoding, const v1::ServerMessage& message);

v1::ServerMessage error_message(const Error& error, bool closing = false);

}  // namespace camrig
