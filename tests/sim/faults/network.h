#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "service/role.h"
#include "sim/faults/run.h"
#include "wire/framing.h"

namespace camrig::faults {

// The network between one client and the server. Half of all routes are as bad as can be.
class Route {
 public:
  static constexpr Seconds kCalmLatency = 0.01;

  explicit Route(Run& run) : run_(&run), badness_(run.chance(0.5) ? 1 : run.between(0, 1)) {}

  void step() { partition_.step(*run_); }
  [[nodiscard]] bool is_cut() const { return static_cast<bool>(partition_); }
  [[nodiscard]] Run& run() const { return *run_; }

  [[nodiscard]] Seconds delay() const {
    return run_->stormy ? badness_ * (1 + run_->between(-0.1, 0.1)) : kCalmLatency;
  }
  // Of loss, and of duplication.
  [[nodiscard]] bool mishap() const { return run_->stormy && run_->chance(0.25 * badness_); }

 private:
  Run* run_;
  double badness_;
  Spell partition_{40, 5};
};

// One direction of a TCP connection: nothing is lost, but a loss holds up all that follows.
class Pipe {
 public:
  explicit Pipe(const Route& route) : route_(&route) {}

  // Returns how many bytes the window had room for.
  std::size_t write(std::string_view bytes) {
    constexpr std::size_t kWindow = 8192;
    const std::string_view taken = bytes.substr(0, kWindow - std::min(held_, kWindow));
    write_all(taken);
    return taken.size();
  }

  void write_all(std::string_view bytes) {
    constexpr Seconds kRetransmission = 0.2;
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::string_view segment = rest.substr(0, 1 + route_->run().below(1460));
      Seconds arrival = route_->run().now + route_->delay();
      while (route_->mishap()) {
        arrival += kRetransmission;
      }
      segments_.emplace_back(arrival, segment);
      rest.remove_prefix(segment.size());
    }
    held_ += bytes.size();
  }

  // Empty if nothing more has arrived.
  std::string read() {
    if (segments_.empty() || segments_.front().first > route_->run().now || route_->is_cut()) {
      return {};
    }
    std::string bytes = std::move(segments_.front().second);
    segments_.pop_front();
    held_ -= bytes.size();
    return bytes;
  }

  void close() { closed_ = true; }
  [[nodiscard]] bool is_closed() const { return closed_; }
  [[nodiscard]] bool has_ended() const { return closed_ && segments_.empty() && !route_->is_cut(); }

 private:
  const Route* route_;
  std::deque<std::pair<Seconds, std::string>> segments_;  // With their times of arrival.
  std::size_t held_ = 0;
  bool closed_ = false;
};

struct Wire {
  Encoding encoding;
  std::optional<Role> role;  // What its token is good for, if anything.
  Pipe up;                   // To the server.
  Pipe down;
};

struct Packet {
  std::uint16_t port = 0;  // The client's.
  Seconds sent = 0;
  std::string bytes;
};

// Datagrams on their way to one place. Jitter reorders them, and a copy can come seconds late.
class Packets {
 public:
  void send(const Route& route, const Packet& packet) {
    Run& run = route.run();
    if (route.is_cut() || route.mishap()) {
      return;
    }
    flying_.emplace(run.now + route.delay(), packet);
    if (route.mishap()) {
      flying_.emplace(run.now + route.delay() + (run.chance(0.1) ? run.between(0, 3) : 0), packet);
    }
  }

  std::optional<Packet> receive(Seconds now) {
    if (flying_.empty() || flying_.begin()->first > now) {
      return std::nullopt;
    }
    return std::move(flying_.extract(flying_.begin()).mapped());
  }

 private:
  std::multimap<Seconds, Packet> flying_;
};

// A client's UDP port.
struct Mailbox {
  const Route* route;
  std::uint16_t port;
  Packets packets;
};

}  // namespace camrig::faults
