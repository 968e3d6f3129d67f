#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

// What the service needs from a transport. The network layer has the real ones; tests have their
// own. None of these calls may wait, or call back into the service.
namespace camrig {

// A client's reliable connection. Messages are encoded but not framed.
class Link {
 public:
  virtual ~Link() = default;

  // Delivered in order, after everything sent before.
  virtual void send_reply(std::string_view message) = 0;
  // Replaces the frame before it, if that has not started on its way.
  virtual void send_frame(const std::shared_ptr<const std::string>& message) = 0;
  // The client is no longer `Service::is_waiting`.
  virtual void resume() = 0;
  // Whether replies are waiting for the client to read them.
  [[nodiscard]] virtual bool is_backed_up() const = 0;
  // Whether a frame would have to wait for earlier bytes to leave.
  [[nodiscard]] virtual bool is_busy() const = 0;
  // Whether nothing more can reach the client. What it sent before it went may still arrive.
  [[nodiscard]] virtual bool is_gone() const = 0;
};

// Where a datagram came from, and which of our addresses it came to. IPv4 addresses are mapped.
struct UdpPath {
  std::array<std::uint8_t, 16> remote{};
  std::array<std::uint8_t, 16> local{};
  std::uint32_t scope = 0;
  std::uint16_t port = 0;

  bool operator==(const UdpPath&) const = default;
};

class DatagramSender {
 public:
  virtual ~DatagramSender() = default;

  // Drops the datagram if it cannot go at once.
  virtual void send(const UdpPath& path, std::string_view datagram) = 0;
};

}  // namespace camrig
