#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

#include "base/token_bucket.h"
#include "math/types.h"
#include "service/role.h"

namespace camrig {

struct AddressAccount;
struct Limits;

// A limit that a client is over, and how long it must pause to be within it.
struct Overdraft {
  std::string_view limit;
  double rate = 0;
  std::string_view unit;  // As in "1000 messages a second".
  Seconds pause = 0;
};

// What a client has lately used of its rates, which depend on its role.
class Allowance {
 public:
  explicit Allowance(const Limits& limits) : limits_(&limits) {}

  void set_role(Role role) { role_ = role; }
  [[nodiscard]] bool is_trusted() const { return role_ != Role::Spectator; }
  // A spectator draws on its shares of CPU time beside its own. It must outlast this.
  void set_address(AddressAccount& address) { address_ = &address; }

  void take_message(Seconds now);
  void take_bytes(std::size_t count, Seconds now);
  void take_cpu(Seconds used, Seconds now);

  // The one that needs the longest pause.
  [[nodiscard]] std::optional<Overdraft> overdraft(Seconds now) const;

  // A spectator's large frames and own cameras have shares apart from its requests'. Little of them
  // can be saved up, since spending it would hold up a tick, which is `tick` long.
  void take_frame_cpu(Seconds used, Seconds now);
  [[nodiscard]] std::optional<Overdraft> frame_overdraft(Seconds tick, Seconds now) const;

  // Whether to tell the client of an overdraft. It is told of the first, and seldom after.
  bool is_time_to_tell(Seconds now);

 private:
  [[nodiscard]] Overdraft message_rate() const;
  [[nodiscard]] Overdraft byte_rate() const;
  [[nodiscard]] Overdraft cpu_share() const;
  [[nodiscard]] Overdraft address_share() const;

  const Limits* limits_;
  Role role_ = Role::Spectator;
  TokenBucket messages_;
  TokenBucket bytes_;
  TokenBucket cpu_;
  TokenBucket frame_cpu_;
  AddressAccount* address_ = nullptr;
  Seconds told_at_ = std::numeric_limits<Seconds>::lowest();
};

}  // namespace camrig
