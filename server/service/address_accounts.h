#pragma once

#include <map>
#include <memory>

#include "base/token_bucket.h"
#include "math/types.h"
#include "service/link.h"

namespace camrig {

// What counts as one address. A host is given a whole IPv6 /64, and may use any address in it.
IpAddress network_of(IpAddress address);

// What the connections of one address share of a thread.
struct AddressAccount {
  TokenBucket cpu;
  TokenBucket frame_cpu;
  Seconds served = 0;  // Its place among those that wait for a turn.
};

// An account outlasts its connections until its CPU time is paid off, so that reconnecting gains
// nothing.
class AddressAccounts {
 public:
  // Null for loopback.
  std::shared_ptr<AddressAccount> of(const Peer& peer, Seconds now);

 private:
  void forget_settled(Seconds now);

  std::map<IpAddress, std::shared_ptr<AddressAccount>> accounts_;
  Seconds next_sweep_ = 0;
};

}  // namespace camrig
