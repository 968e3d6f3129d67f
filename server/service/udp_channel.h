#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "service/link.h"
#include "wire/datagram.h"

namespace camrig {

// One client's UDP side: its key, the datagrams that it has used, and the address it has proven.
class UdpChannel {
 public:
  [[nodiscard]] const std::string& key() const { return key_; }

  // Whether the datagram is this client's own, and new.
  bool admit(const v1::Datagram& datagram);

  // What a client at `path` must echo to show that it receives there. It is derived and not stored,
  // so datagrams from any number of addresses cost no memory.
  [[nodiscard]] std::string nonce_for(const UdpPath& path) const;

  // Moves the channel to `path` if the nonce is right.
  void try_attach(const UdpPath& path, std::string_view nonce);

  // Where frames may go.
  [[nodiscard]] const std::optional<UdpPath>& path() const { return path_; }

 private:
  static constexpr std::size_t kWindow = 1024;

  std::optional<UdpPath> path_;
  std::string key_ = random_key();
  std::string nonce_key_ = random_key();  // Never leaves the server.
  std::uint64_t highest_ = 0;
  std::bitset<kWindow> seen_ = 1;  // Bit i is sequence number `highest_ - i`. 0 is never valid.
};

}  // namespace camrig
