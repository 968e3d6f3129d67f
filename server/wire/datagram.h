#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "world/controls.h"

namespace camrig::v1 {
class Datagram;
}

// The tagged envelope of a client's UDP messages: see `Datagram` in camrig.proto.
namespace camrig {

inline constexpr std::size_t kUdpKeyBytes = 32;

// The most that the envelope adds to a message.
inline constexpr std::size_t kEnvelopeBytes = 54;

// `kUdpKeyBytes` from the system's secure source.
std::string random_key();

std::string hmac_sha256(std::string_view key, std::string_view bytes);

// Takes the same time wherever the two differ.
bool same_secret(std::string_view one, std::string_view other);

// A serialized `Datagram` around a serialized `ClientMessage`.
std::string seal_datagram(std::string_view key, ClientId client, std::uint64_t sequence,
                          std::string_view message);

bool has_valid_tag(const v1::Datagram& datagram, std::string_view key);

}  // namespace camrig
