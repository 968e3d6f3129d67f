#include "peer.h"

#include <array>
#include <cstring>
#include <optional>
#include <unordered_map>

#include <google/protobuf/util/json_util.h>
#include <sys/socket.h>

#include "wire/big_endian.h"
#include "wire/codec.h"
#include "wire/datagram.h"

namespace camrig::bench {
namespace {

// The first byte of a whole WebSocket message (RFC 6455), and the second of one over 125 bytes.
constexpr char kBinaryFrame = '\x82';
constexpr char kPingFrame = '\x89';
constexpr char kPongFrame = '\x8a';
constexpr std::size_t kLongFrame = 126;

// How Colyseus 0.16 begins a welcome, which the client echoes, and a patch of the first field.
constexpr std::string_view kColyseusJoin = "\x0a";
constexpr std::string_view kColyseusPatch = "\x0f\x80";

// Of under 64 KiB. A client's has a mask, which here is all zeros.
std::string websocket_frame(char kind, std::string_view payload, bool masked) {
  std::string frame{kind,
                    static_cast<char>(std::min(payload.size(), kLongFrame) + (masked ? 128 : 0))};
  if (payload.size() >= kLongFrame) {
    append_big_endian(static_cast<std::uint16_t>(payload.size()), frame);
  }
  return frame.append(masked ? 4 : 0, '\0').append(payload);
}

// A patch counts as a frame of one pose, of which only the tick is read.
bool parse_colyseus(std::string_view bytes, v1::ServerMessage& message) {
  std::uint32_t tick = 0;
  if (bytes.starts_with(kColyseusJoin)) {
    message.mutable_welcome();
  } else if (bytes.starts_with(kColyseusPatch) &&
             bytes.size() > kColyseusPatch.size() + sizeof tick) {
    std::memcpy(&tick, &bytes[kColyseusPatch.size()], sizeof tick);
    message.mutable_frame()->set_tick(tick);
    message.mutable_frame()->add_poses();
  }
  return true;
}

bool parse(Transport transport, const std::string& bytes, v1::ServerMessage& message) {
  if (transport == Transport::Json) {
    return google::protobuf::util::JsonStringToMessage(bytes, &message).ok();
  }
  return transport == Transport::Colyseus ? parse_colyseus(bytes, message)
                                          : message.ParseFromString(bytes);
}

Result<std::string> json_text(const std::string& json, std::string_view name) {
  const std::string opening = fmt::format("\"{}\":\"", name);
  const std::size_t at = json.find(opening);
  if (at == std::string::npos) {
    return fail(ErrorCode::Unavailable, "there is no {} in: {}", name, json);
  }
  const std::string rest = json.substr(at + opening.size());
  return rest.substr(0, rest.find('"'));
}

}  // namespace

std::string_view name_of(Transport transport) {
  constexpr std::array kNames{"UDP", "TCP binary", "TCP JSON", "WebSocket", "Colyseus"};
  return kNames.at(static_cast<std::size_t>(transport));
}

Encoding encoding_of(Transport transport) {
  return transport == Transport::Json ? Encoding::Json : Encoding::Binary;
}

std::string framed_by_server(Transport transport, std::string_view message) {
  if (transport == Transport::Udp) {
    return std::string(message);
  }
  if (transport == Transport::WebSocket) {
    return websocket_frame(kBinaryFrame, message, false);
  }
  std::string framed;
  append_framed(encoding_of(transport), message, framed);
  return framed;
}

Result<Peer> Peer::connect_to(Transport transport, std::uint16_t port) {
  const bool by_udp = transport == Transport::Udp;
  auto socket = Socket::connect_to(by_udp ? SOCK_DGRAM : SOCK_STREAM, port);
  CAMRIG_TRY(socket);
  Peer peer(transport);
  (by_udp ? peer.datagrams_ : peer.connection_) = std::move(*socket);
  return peer;
}

Result<Peer> Peer::join(Transport transport, std::uint16_t port, const v1::Hello& hello) {
  auto peer = connect_to(transport == Transport::Udp ? Transport::Binary : transport, port);
  CAMRIG_TRY(peer);
  if (transport == Transport::Colyseus) {
    CAMRIG_TRY(peer->join_colyseus(port));
    return peer;
  }
  if (transport == Transport::WebSocket) {
    CAMRIG_TRY(peer->upgrade("/ws"));
  }
  v1::ClientMessage message;
  *message.mutable_hello() = hello;
  message.mutable_hello()->set_version(kProtocolVersion);
  peer->send(message);
  const auto reply = peer->await(peer->connection_, Body::kWelcome);
  CAMRIG_TRY(reply);
  if (transport == Transport::Udp) {
    peer->welcome_ = reply->welcome();
    CAMRIG_TRY(peer->attach_first(port));
  }
  return peer;
}

Result<> Peer::upgrade(std::string_view path) const {
  const auto head = connection_.exchange(
      fmt::format("GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\n"
                  "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                  "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                  path),
      "\r\n\r\n");
  CAMRIG_TRY(head);
  if (!head->starts_with("HTTP/1.1 101")) {
    return fail(ErrorCode::Unavailable, "a WebSocket was refused: {}", *head);
  }
  return {};
}

// As its own clients do: reserve a seat by HTTP, take it, and confirm.
Result<> Peer::join_colyseus(std::uint16_t port) {
  const auto http = Socket::connect_to(SOCK_STREAM, port);
  CAMRIG_TRY(http);
  const auto seat = http->exchange(
      "POST /matchmake/joinOrCreate/stadium HTTP/1.1\r\nHost: 127.0.0.1\r\n"
      "Content-Length: 2\r\n\r\n{}",
      "\r\n0\r\n\r\n");
  CAMRIG_TRY(seat);
  const auto room = json_text(*seat, "roomId");
  CAMRIG_TRY(room);
  const auto session = json_text(*seat, "sessionId");
  CAMRIG_TRY(session);
  CAMRIG_TRY(upgrade(fmt::format("/process/{}?sessionId={}", *room, *session)));
  CAMRIG_TRY(await(connection_, Body::kWelcome));
  connection_.send(websocket_frame(kBinaryFrame, kColyseusJoin, true));
  return {};
}

Result<> Peer::attach_first(std::uint16_t port) {
  auto socket = Socket::connect_to(SOCK_DGRAM, port);
  CAMRIG_TRY(socket);
  datagrams_ = std::move(*socket);
  transport_ = Transport::Udp;
  attach();
  const auto reply = await(datagrams_, Body::kChallenge);
  CAMRIG_TRY(reply);
  attach(reply->challenge().nonce());
  CAMRIG_TRY(await(datagrams_, Body::kAttached));
  return {};
}

void Peer::send(const v1::ClientMessage& message) const {
  std::string bytes;
  if (transport_ == Transport::Json) {
    std::ignore = google::protobuf::util::MessageToJsonString(message, &bytes);
  } else {
    bytes = message.SerializeAsString();
  }
  std::string framed;
  if (transport_ == Transport::WebSocket) {
    framed = websocket_frame(kBinaryFrame, bytes, true);
  } else {
    append_framed(encoding_of(transport_), bytes, framed);
  }
  connection_.send(framed);
}

Result<v1::ServerMessage> Peer::request(v1::ClientMessage message) {
  message.set_id(1);
  send(message);
  return await(connection_, message.has_ping() ? Body::kPong : Body::kOk);
}

Result<> Peer::subscribe(const std::string& camera, Seconds batch_time) {
  v1::ClientMessage message;
  v1::Subscribe& wanted = *message.mutable_subscribe();
  wanted.add_cameras(camera);
  wanted.set_allow_missing(true);
  wanted.set_udp(transport_ == Transport::Udp);
  wanted.set_batch_time(batch_time);
  CAMRIG_TRY(request(message));
  return {};
}

void Peer::send_datagram(const v1::ClientMessage& message) {
  if (welcome_.client() != 0) {
    datagrams_.send(seal_datagram(welcome_.udp_key(), welcome_.client(), ++sequence_,
                                  message.SerializeAsString()));
  }
}

void Peer::attach(const std::string& nonce) {
  v1::ClientMessage message;
  message.mutable_attach()->set_nonce(nonce);
  send_datagram(message);
}

Result<> Peer::read(const Listener& listener) {
  return read_from(transport_ == Transport::Udp ? datagrams_ : connection_, listener);
}

Result<v1::ServerMessage> Peer::await(const Socket& socket, Body wanted) {
  const Seconds deadline = now() + kPatience;
  std::optional<v1::ServerMessage> reply;
  while (!reply) {
    CAMRIG_TRY(socket.wait_for_bytes(deadline));
    CAMRIG_TRY(read_from(socket, [&](const Received& received) {
      if (received.message.body_case() == wanted) {
        reply = received.message;
      }
    }));
  }
  return *reply;
}

Result<> Peer::read_from(const Socket& socket, const Listener& listener) {
  Packet packet = socket.receive();
  for (; !packet.bytes.empty(); packet = socket.receive()) {
    if (&socket == &datagrams_) {
      CAMRIG_TRY(deliver(packet.bytes, packet.arrival, listener));
    } else if (transport_ == Transport::WebSocket || transport_ == Transport::Colyseus) {
      CAMRIG_TRY(split_websocket(packet, listener));
    } else {
      CAMRIG_TRY(split_stream(packet, listener));
    }
  }
  if (packet.ended) {
    return fail(ErrorCode::Unavailable, "the server has dropped a {} client", name_of(transport_));
  }
  return {};
}

Result<> Peer::split_stream(const Packet& packet, const Listener& listener) {
  splitter_.push(packet.bytes);
  auto next = splitter_.next();
  for (; next && *next; next = splitter_.next()) {
    CAMRIG_TRY(deliver(**next, packet.arrival, listener));
  }
  CAMRIG_TRY(next);
  return {};
}

Result<> Peer::split_websocket(const Packet& packet, const Listener& listener) {
  std::string_view rest = unsplit_.append(packet.bytes);
  while (rest.size() >= 2) {
    const std::size_t code = static_cast<unsigned char>(rest[1]);
    const std::size_t head = code == kLongFrame ? 4 : 2;
    const std::size_t size =
        code == kLongFrame ? read_big_endian<std::uint16_t>(rest.substr(2)) : code;
    if (code > kLongFrame || (rest[0] != kBinaryFrame && rest[0] != kPingFrame)) {
      return fail(ErrorCode::Unavailable, "a WebSocket was closed, or sent an unexpected frame");
    }
    if (rest.size() < head + size) {
      break;
    }
    if (rest[0] == kPingFrame) {
      connection_.send(websocket_frame(kPongFrame, rest.substr(head, size), true));
    } else {
      CAMRIG_TRY(deliver(rest.substr(head, size), packet.arrival, listener));
    }
    rest.remove_prefix(head + size);
  }
  unsplit_.erase(0, unsplit_.size() - rest.size());
  return {};
}

Result<> Peer::deliver(std::string_view bytes, Seconds arrival, const Listener& listener) const {
  // A crowd gets the same bytes many times over, so each message is parsed once.
  static std::unordered_map<std::string, v1::ServerMessage> parsed;
  static std::string key;
  const auto [entry, is_new] = parsed.try_emplace(key.assign(bytes));
  v1::ServerMessage& message = entry->second;
  if (is_new && !parse(transport_, key, message)) {
    return fail(ErrorCode::Unavailable, "cannot parse a message by {}", name_of(transport_));
  }
  if (message.has_error()) {
    return fail(ErrorCode::Unavailable, "the server refused: {}", message.error().message());
  }
  listener({.message = message, .bytes = bytes.size(), .arrival = arrival});
  return {};
}

}  // namespace camrig::bench
