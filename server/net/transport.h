#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "base/result.h"
#include "wire/framing.h"

namespace camrig {

class Transport;

// A whole message for the service. It is valid until the transport's next call.
struct Inbound {
  Encoding encoding = Encoding::Binary;
  std::string_view bytes;
};

// Bytes that the transport answers with by itself, such as a web page or a pong.
struct Answer {
  std::string bytes;
  bool then_close = false;
  std::unique_ptr<Transport> successor;  // Takes over the connection, as after an upgrade.
};

struct NothingYet {};

struct MessageLimit {
  std::size_t bytes = limits::kMessageBytes;
  std::string_view name = "message_bytes";
};

// An error ends the connection.
using Incoming = std::variant<NothingYet, Inbound, Answer, Error>;

// How one connection's bytes carry messages. It has no socket.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual void push(std::string_view bytes) = 0;
  // For the messages that `next` has yet to give.
  virtual void limit_messages(const MessageLimit& /*limit*/) {}
  // Call until it gives `NothingYet`.
  virtual Incoming next() = 0;
  // What is left when the client has sent its last byte.
  virtual Incoming finish() { return NothingYet(); }

  // Appends a message from the service, as it goes on the wire.
  virtual void frame(std::string_view message, std::string& out) = 0;
  // The last bytes, which tell the client why the connection is closing.
  virtual std::string farewell(const Error& error) = 0;
};

// Binary or JSON, straight on TCP.
std::unique_ptr<Transport> make_stream_transport(Encoding encoding);

// After the handshake. The first message fixes the encoding: text is JSON, and binary is Protobuf.
std::unique_ptr<Transport> make_websocket_transport();

}  // namespace camrig
