#include "service/udp_channel.h"

#include "camrig/v1/camrig.pb.h"
#include "wire/big_endian.h"

namespace camrig {

bool UdpChannel::admit(const v1::Datagram& datagram) {
  const std::uint64_t sequence = datagram.sequence();
  const bool used =
      sequence <= highest_ && (highest_ - sequence >= kWindow || seen_[highest_ - sequence]);
  if (used || !has_valid_tag(datagram, key_)) {
    return false;
  }
  if (sequence > highest_) {
    seen_ <<= std::min<std::uint64_t>(sequence - highest_, kWindow);
    highest_ = sequence;
  }
  seen_[highest_ - sequence] = true;
  return true;
}

std::string UdpChannel::nonce_for(const UdpPath& path) const {
  // Short enough that a challenge is smaller than any datagram that can draw one.
  constexpr std::size_t kNonceBytes = 16;
  std::string address(path.remote.begin(), path.remote.end());
  append_big_endian(path.port, address);
  append_big_endian(path.scope, address);
  return hmac_sha256(nonce_key_, address).substr(0, kNonceBytes);
}

void UdpChannel::try_attach(const UdpPath& path, std::string_view nonce) {
  if (!nonce.empty() && path_ != path && same_secret(nonce, nonce_for(path))) {
    path_ = path;
  }
}

}  // namespace camrig
