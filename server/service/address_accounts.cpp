#include "service/address_accounts.h"

#include <algorithm>

namespace camrig {

IpAddress network_of(IpAddress address) {
  constexpr std::array<std::uint8_t, 12> kMappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  if (!std::equal(kMappedPrefix.begin(), kMappedPrefix.end(), address.begin())) {
    std::fill(address.begin() + 8, address.end(), 0);
  }
  return address;
}

std::shared_ptr<AddressAccount> AddressAccounts::of(const Peer& peer, Seconds now) {
  forget_settled(now);
  if (peer.is_loopback) {
    return nullptr;
  }
  std::shared_ptr<AddressAccount>& account = accounts_[network_of(peer.address)];
  if (!account) {
    account = std::make_shared<AddressAccount>();
  }
  return account;
}

void AddressAccounts::forget_settled(Seconds now) {
  if (now >= next_sweep_) {
    next_sweep_ = now + 1;
    std::erase_if(accounts_, [now](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->cpu.is_full(now) &&
             entry.second->frame_cpu.is_full(now);
    });
  }
}

}  // namespace camrig
