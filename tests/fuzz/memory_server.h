#pragma once

#include <deque>
#include <map>
#include <optional>

#include "camrig/v1/camrig.pb.h"
#include "service/service.h"

// The real service under a virtual clock, with links that check all that it sends.
namespace camrig::fuzz {

class CheckedLink final : public Link {
 public:
  explicit CheckedLink(Encoding spoken) : encoding(spoken) {}

  void send_reply(std::string_view message) override;
  void send_frame(const std::shared_ptr<const std::string>& message) override;
  void resume() override {}
  void close(const Error& error) override;
  [[nodiscard]] bool is_backed_up() const override { return false; }
  [[nodiscard]] bool is_busy() const override { return false; }
  [[nodiscard]] bool is_gone() const override { return false; }

  Encoding encoding;
  ClientId id = 0;
  std::string udp_key;
  std::vector<std::optional<std::uint32_t>> reply_ids;
  bool is_closed = false;

 private:
  std::optional<Tick> last_tick_;
};

class CheckedUdp final : public DatagramSender {
 public:
  void send(const UdpPath& path, std::string_view datagram) override;

  // By port.
  std::map<std::uint16_t, std::size_t> bytes_sent;
  std::map<std::uint16_t, std::string> nonces;
};

class MemoryServer {
 public:
  // `main` is the main room. With `records`, `finish` checks that the log of each room verifies.
  MemoryServer(StartingRoom main, bool records);

  CheckedLink& connect(Encoding encoding);
  void disconnect(CheckedLink& link);

  // Waits for the answer, and checks that there is exactly one if it has an id.
  void request(CheckedLink& link, std::string_view message);
  // The same, in the link's own encoding.
  void request_json(CheckedLink& link, std::string_view json);
  void datagram(std::uint16_t port, std::string_view bytes);

  // Gives the rooms one turn, this much later.
  void pass(Seconds seconds);
  void finish();

  Service& service() { return *service_; }
  [[nodiscard]] const CheckedUdp& udp() const { return udp_; }

 private:
  void finish_background();

  Seconds now_ = 0;
  std::deque<std::string> logs_;
  std::deque<CheckedLink> links_;
  CheckedUdp udp_;
  std::deque<std::function<void(Seconds now)>> pending_;
  std::optional<Service> service_;
};

// The server has a token for a spectator and one for a feeder. A client with none is an operator.
std::string secret_of(Role role);

std::string encode_request(Encoding encoding, const v1::ClientMessage& message);
v1::ClientMessage request_of(std::string_view json);

}  // namespace camrig::fuzz
