#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "camrig/v1/camrig.pb.h"
#include "socket.h"
#include "wire/framing.h"

namespace camrig::bench {

// `WebSocket` is binary. `Colyseus` is that server's own protocol, on a WebSocket.
enum class Transport : std::uint8_t { Udp, Binary, Json, WebSocket, Colyseus };

std::string_view name_of(Transport transport);
Encoding encoding_of(Transport transport);

// A message as a server puts it on the wire.
std::string framed_by_server(Transport transport, std::string_view message);

struct Received {
  const v1::ServerMessage& message;
  std::size_t bytes = 0;
  Seconds arrival = 0;
};

// A client that is light enough for one core to run ten thousand.
class Peer {
 public:
  using Listener = std::function<void(const Received&)>;

  // Only connects, which is all that a bare sender needs.
  static Result<Peer> connect_to(Transport transport, std::uint16_t port);

  // Joins a room, and by UDP attaches too. Colyseus has one room, and takes no hello.
  static Result<Peer> join(Transport transport, std::uint16_t port, const v1::Hello& hello = {});

  // On the connection. The refusal of one that is only sent fails the next request.
  void send(const v1::ClientMessage& message) const;
  Result<v1::ServerMessage> request(v1::ClientMessage message);
  Result<> subscribe(const std::string& camera, Seconds batch_time = 0);

  // These do nothing unless it has joined by UDP.
  void send_datagram(const v1::ClientMessage& message);
  void attach(const std::string& nonce = {});

  // All that has come the way that frames do. It does not wait.
  Result<> read(const Listener& listener);

  [[nodiscard]] Transport transport() const { return transport_; }
  [[nodiscard]] sockaddr_in udp_address() const { return datagrams_.address(); }
  // Closes this process's descriptor of it.
  void let_go_of_connection() { connection_ = {}; }

 private:
  using Body = v1::ServerMessage::BodyCase;

  explicit Peer(Transport transport) : transport_(transport), splitter_(encoding_of(transport)) {}

  Result<> upgrade(std::string_view path) const;
  Result<> join_colyseus(std::uint16_t port);
  Result<> attach_first(std::uint16_t port);
  Result<v1::ServerMessage> await(const Socket& socket, Body wanted);
  Result<> read_from(const Socket& socket, const Listener& listener);
  Result<> split_stream(const Packet& packet, const Listener& listener);
  Result<> split_websocket(const Packet& packet, const Listener& listener);
  Result<> deliver(std::string_view bytes, Seconds arrival, const Listener& listener) const;

  Transport transport_;
  Socket connection_;
  Socket datagrams_;
  MessageSplitter splitter_;
  std::string unsplit_;  // Of a WebSocket.
  v1::Welcome welcome_;
  std::uint64_t sequence_ = 0;
};

}  // namespace camrig::bench
