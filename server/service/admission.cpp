#include "service/admission.h"

#include <algorithm>

#include "service/address_accounts.h"

namespace camrig {
namespace {

constexpr std::size_t kMostWaiting = 64;
constexpr std::size_t kOwnFiles = 128;
constexpr std::size_t kFilesOfAThread = 4;

}  // namespace

// Connections must leave enough for those that wait, the crew, each room's log and the program.
std::size_t Admission::spare_descriptors() const {
  return std::min(descriptors_ / 2, kMostWaiting + limits_.crew_connections + limits_.rooms +
                                        kOwnFiles + ((room_threads_ - 1) * kFilesOfAThread));
}

Result<> Admission::check_room_for(const Peer& peer) const {
  const auto known =
      peer.is_loopback ? addresses_.end() : addresses_.find(network_of(peer.address));
  if (known != addresses_.end() && known->second >= limits_.address_connections) {
    return over_limit("address_connections", "this address is at its limit of {} connections",
                      limits_.address_connections);
  }
  if (admitted_ >= limits_.connections) {
    return over_limit("connections", "the server is at its limit of {} connections",
                      limits_.connections);
  }
  if (admitted_ + spare_descriptors() >= descriptors_) {
    return over_limit("descriptors",
                      "the server may open {} files, which allows only {} connections",
                      descriptors_, admitted_);
  }
  return {};
}

Admission::Ticket Admission::admit(const Peer& peer, std::function<void()> evict) {
  Ticket ticket{.number = ++last_number_};
  if (!peer.is_loopback) {
    ticket.network = network_of(peer.address);
  }
  if (const Result<> room = check_room_for(peer); !room) {
    ticket.refusal = room.error();
    make_room_to_wait();
    waiting_[ticket.number] = {network_of(peer.address), std::move(evict)};
    return ticket;
  }
  ++admitted_;
  if (ticket.network) {
    ++addresses_[*ticket.network];
  }
  return ticket;
}

// The oldest of the address that has most goes, so that a flood pushes out only its own.
void Admission::make_room_to_wait() {
  if (waiting_.size() < std::clamp<std::size_t>(spare_descriptors() / 4, 1, kMostWaiting)) {
    return;
  }
  std::map<IpAddress, std::size_t> counts;
  for (const auto& [number, waiter] : waiting_) {
    ++counts[waiter.network];
  }
  const auto evicted = waiting_.extract(std::ranges::max_element(
      waiting_, {}, [&](const auto& entry) { return counts[entry.second.network]; }));
  if (evicted.mapped().evict) {
    evicted.mapped().evict();
  }
}

void Admission::admit_as_crew(Ticket& ticket) {
  const std::size_t places = std::min(limits_.crew_connections, spare_descriptors() / 2);
  if (crew_ >= places) {
    ticket.refusal =
        over_limit("crew_connections", "{}, and the {} more for feeders and operators are taken",
                   ticket.refusal.value_or(Error()).message, places)
            .value();
    return;
  }
  ++crew_;
  waiting_.erase(ticket.number);
  ticket.refusal.reset();
  ticket.is_crew = true;
}

void Admission::release(const Ticket& ticket) {
  if (ticket.refusal) {
    waiting_.erase(ticket.number);
  } else if (ticket.is_crew) {
    --crew_;
  } else {
    --admitted_;
    if (ticket.network && --addresses_[*ticket.network] == 0) {
      addresses_.erase(*ticket.network);
    }
  }
}

}  // namespace camrig
