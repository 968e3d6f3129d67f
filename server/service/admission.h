#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "base/server_limits.h"
#include "service/link.h"

namespace camrig {

// Decides which connections may stay. One for which there is no room waits a moment, so that it can
// read why, or show that it is of the crew: a feeder or operator with a token.
class Admission {
 public:
  struct Ticket {
    std::optional<IpAddress> network;  // Empty for loopback.
    std::optional<Error> refusal;      // While it waits.
    std::uint64_t number = 0;
    bool is_crew = false;  // It has one of the places that are kept for them.
  };

  // `descriptors` is how many files the process may have open.
  Admission(const Limits& limits, std::size_t descriptors, std::size_t room_threads = 1)
      : limits_(limits), descriptors_(descriptors), room_threads_(room_threads) {}

  // Every ticket must be given back, once, when its socket closes. If too many wait, a later call
  // runs `evict`, which must do so at once.
  Ticket admit(const Peer& peer, std::function<void()> evict = {});
  // For one that waits. If the crew's places are taken too, that becomes its refusal.
  void admit_as_crew(Ticket& ticket);
  void release(const Ticket& ticket);

 private:
  struct Waiter {
    IpAddress network{};
    std::function<void()> evict;
  };

  void make_room_to_wait();
  [[nodiscard]] std::size_t spare_descriptors() const;
  [[nodiscard]] Result<> check_room_for(const Peer& peer) const;

  const Limits& limits_;
  std::size_t descriptors_;
  std::size_t room_threads_;
  std::size_t admitted_ = 0;
  std::size_t crew_ = 0;
  std::uint64_t last_number_ = 0;
  std::map<std::uint64_t, Waiter> waiting_;     // By number, so the oldest is first.
  std::map<IpAddress, std::size_t> addresses_;  // How many connections each has, if any.
};

}  // namespace camrig
