#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "wire/framing.h"

// What can still be told of a message that `decode` refused.
namespace camrig {

// Its id, if that much can be read.
std::optional<std::uint32_t> salvage_id(Encoding encoding, std::string_view bytes);

enum class LostPart : std::uint8_t {
  Unknown,  // Nothing shows that it is a `SetLevel`.
  Last,     // A `SetLevel` that is certainly without `more`.
  Any,      // A `SetLevel` that more parts may follow.
};
LostPart salvage_level_part(Encoding encoding, std::string_view bytes);

}  // namespace camrig
