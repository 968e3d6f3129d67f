#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "camrig/v1/camrig.pb.h"
#include "wire/codec.h"
#include "wire/salvage.h"

namespace camrig {

// A client's message, or what is known of one that cannot be read. Making it needs nothing of the
// service, so a long one can be made on another thread.
struct DecodedMessage {
  DecodedMessage(Encoding encoding, std::string_view bytes, std::size_t nesting)
      : outcome(decode(encoding, bytes, request, static_cast<int>(nesting))) {
    if (!outcome) {
      salvaged_id = salvage_id(encoding, bytes);
      lost_part = salvage_level_part(encoding, bytes);
    }
  }

  v1::ClientMessage request;
  Result<> outcome;
  std::optional<std::uint32_t> salvaged_id;
  LostPart lost_part = LostPart::Unknown;
};

}  // namespace camrig
