#include "service/allowance.h"

#include "base/server_limits.h"
#include "service/address_accounts.h"

namespace camrig {
namespace {

// How much of a rate a quiet client saves up. CPU time is spent mostly on joining.
constexpr Seconds kRateBurstSeconds = 2;
constexpr Seconds kCpuBurstSeconds = 10;
// For frames, an address saves up two ticks, and a spectator enough to ride out one slow step.
constexpr double kFrameBurstTicks = 2;
constexpr Seconds kOwnFrameBurstSeconds = 0.25;

constexpr Seconds kSecondsBetweenNotices = 10;

}  // namespace

Overdraft Allowance::message_rate() const {
  return {.limit = is_trusted() ? "message_rate" : "spectator_message_rate",
          .rate = static_cast<double>(is_trusted() ? limits_->message_rate
                                                   : limits_->spectator_message_rate),
          .unit = "messages a second"};
}

Overdraft Allowance::byte_rate() const {
  return {
      .limit = is_trusted() ? "byte_rate" : "spectator_byte_rate",
      .rate = static_cast<double>(is_trusted() ? limits_->byte_rate : limits_->spectator_byte_rate),
      .unit = "bytes a second"};
}

Overdraft Allowance::cpu_share() const {
  return {.limit = is_trusted() ? "cpu_share" : "spectator_cpu_share",
          .rate = is_trusted() ? limits_->cpu_share : limits_->spectator_cpu_share,
          .unit = "of a core"};
}

Overdraft Allowance::address_share() const {
  return {.limit = "address_cpu_share",
          .rate = limits_->address_cpu_share,
          .unit = "of a core for one address"};
}

void Allowance::take_message(Seconds now) {
  messages_.take(1, message_rate().rate, now);
}

void Allowance::take_bytes(std::size_t count, Seconds now) {
  bytes_.take(static_cast<double>(count), byte_rate().rate, now);
}

void Allowance::take_cpu(Seconds used, Seconds now) {
  cpu_.take(used, cpu_share().rate, now);
  if (address_ != nullptr && !is_trusted()) {
    address_->cpu.take(used, limits_->address_cpu_share, now);
  }
}

std::optional<Overdraft> Allowance::overdraft(Seconds now) const {
  std::optional<Overdraft> longest;
  const auto consider = [&](Overdraft rate, const TokenBucket& bucket, Seconds burst) {
    rate.pause = bucket.overdrawn_for(burst, now);
    if (rate.pause > (longest ? longest->pause : 0)) {
      longest = rate;
    }
  };
  consider(message_rate(), messages_, kRateBurstSeconds);
  consider(byte_rate(), bytes_, kRateBurstSeconds);
  consider(cpu_share(), cpu_, kCpuBurstSeconds);
  if (address_ != nullptr && !is_trusted()) {
    consider(address_share(), address_->cpu, kCpuBurstSeconds);
  }
  return longest;
}

void Allowance::take_frame_cpu(Seconds used, Seconds now) {
  if (is_trusted()) {
    return;
  }
  frame_cpu_.take(used, limits_->spectator_cpu_share, now);
  if (address_ != nullptr) {
    address_->frame_cpu.take(used, limits_->address_cpu_share, now);
  }
}

std::optional<Overdraft> Allowance::frame_overdraft(Seconds tick, Seconds now) const {
  const Seconds burst = kFrameBurstTicks * tick;
  if (frame_cpu_.overdrawn_for(std::max(burst, kOwnFrameBurstSeconds), now) > 0) {
    return cpu_share();
  }
  if (address_ != nullptr && !is_trusted() && address_->frame_cpu.overdrawn_for(burst, now) > 0) {
    return address_share();
  }
  return std::nullopt;
}

bool Allowance::is_time_to_tell(Seconds now) {
  if (now < told_at_ + kSecondsBetweenNotices) {
    return false;
  }
  told_at_ = now;
  return true;
}

}  // namespace camrig
