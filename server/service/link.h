#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"
#include "service/threads/room_directory.h"

// What the service needs from a transport. The network layer has the real ones; tests have their
// own. None of these calls may wait, or call back into the service.
namespace camrig {

namespace v1 {
class ServerMessage;
}
class Allowance;

// A client whose room is on another thread goes there before its hello is answered.
struct Move {
  Placement placement;
  int failed_hellos = 0;
};

// A client's reliable connection. Messages are encoded but not framed.
class Link {
 public:
  virtual ~Link() = default;

  // Delivered in order, after everything sent before.
  virtual void send_reply(std::string_view message) = 0;
  // Offers a reply that is slow to write as JSON. A link that takes it does that on another thread,
  // and passes on no message of the client's until it has sent it.
  virtual bool take_long_reply(v1::ServerMessage& /*reply*/) { return false; }
  // Replaces the frame before it, if that has not started on its way.
  virtual void send_frame(const std::shared_ptr<const std::string>& message) = 0;
  // The client is no longer `Service::is_waiting`.
  virtual void resume() = 0;
  // Called for a hello, and only on a server with several threads. The link is to leave this
  // service, connect to that of the room's thread, and give it the same hello.
  virtual void move_to(const Move& /*move*/) {}
  // Tells the client why, and soon ends the connection. No more of its messages arrive.
  virtual void close(const Error& error) = 0;
  // Whether replies are waiting for the client to read them.
  [[nodiscard]] virtual bool is_backed_up() const = 0;
  // Whether a frame would have to wait for earlier bytes to leave.
  [[nodiscard]] virtual bool is_busy() const = 0;
  // Whether nothing more can reach the client. What it sent before it went may still arrive.
  [[nodiscard]] virtual bool is_gone() const = 0;
  // What its frames are charged to. Null if they are free.
  virtual Allowance* allowance() { return nullptr; }

  // Whether a frame has been given up since the last call.
  bool take_dropped_frame() { return std::exchange(dropped_frame_, false); }

 protected:
  void note_dropped_frame() { dropped_frame_ = true; }

 private:
  bool dropped_frame_ = false;
};

// IPv6, with IPv4 addresses mapped.
using IpAddress = std::array<std::uint8_t, 16>;

// Who is at the other end of a link.
struct Peer {
  IpAddress address{};
  bool is_loopback = true;
};

// Where a datagram came from, and which of our addresses it came to.
struct UdpPath {
  IpAddress remote{};
  IpAddress local{};
  std::uint32_t scope = 0;
  std::uint16_t port = 0;

  bool operator==(const UdpPath&) const = default;
};

// More in a system call would save little, and hold up the first.
inline constexpr std::size_t kDatagramsAtOnce = 64;

struct OutgoingDatagram {
  const UdpPath* path = nullptr;
  std::string_view bytes;
};

class DatagramSender {
 public:
  virtual ~DatagramSender() = default;

  // Drops the datagram if it cannot go at once.
  virtual void send(const UdpPath& path, std::string_view datagram) = 0;
  // The same for each, in order.
  virtual void send_all(std::span<const OutgoingDatagram> datagrams) {
    for (const auto& [path, bytes] : datagrams) {
      send(*path, bytes);
    }
  }
};

}  // namespace camrig
