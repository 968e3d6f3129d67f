#include <algorithm>
#include <limits>
#include <list>
#include <new>
#include <optional>

#include <wslay/wslay.h>

#include "camrig/v1/camrig.pb.h"
#include "net/transport.h"
#include "wire/big_endian.h"
#include "wire/codec.h"

namespace camrig {
namespace {

const std::uint8_t* as_octets(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

// A whole message, unmasked as a server's are: RFC 6455, section 5.2.
void append_data_frame(wslay_opcode opcode, std::string_view payload, std::string& out) {
  constexpr unsigned kFinal = 0x80;
  constexpr std::uint8_t kLengthIn16Bits = 126;
  constexpr std::uint8_t kLengthIn64Bits = 127;
  out += static_cast<char>(kFinal | opcode);
  if (payload.size() < kLengthIn16Bits) {
    out += static_cast<char>(payload.size());
  } else if (payload.size() <= std::numeric_limits<std::uint16_t>::max()) {
    out += kLengthIn16Bits;
    append_big_endian(static_cast<std::uint16_t>(payload.size()), out);
  } else {
    out += kLengthIn64Bits;
    append_big_endian(std::uint64_t{payload.size()}, out);
  }
  out += payload;
}

// wslay does masks, fragments, pings, closing, and the close codes for each fault. The server's own
// messages go past it, since its queue would allocate and copy for each.
class WebSocketTransport final : public Transport {
 public:
  WebSocketTransport() {
    const wslay_event_callbacks callbacks{.recv_callback = on_read,
                                          .send_callback = on_write,
                                          .on_frame_recv_start_callback = on_frame,
                                          .on_frame_recv_chunk_callback = on_chunk,
                                          .on_msg_recv_callback = on_message};
    wslay_event_context_ptr context = nullptr;
    if (wslay_event_context_server_init(&context, &callbacks, this) != 0) {
      throw std::bad_alloc();
    }
    context_.reset(context);
    // Messages are gathered here, since the limit may change with a hello that is in the same read,
    // and wslay would close without naming it.
    wslay_event_config_set_no_buffering(context, 1);
    wslay_event_config_set_max_recv_msg_length(context, std::numeric_limits<std::uint64_t>::max());
  }

  void limit_messages(const MessageLimit& limit) override { limit_ = limit; }

  void push(std::string_view bytes) override {
    unread_ = bytes;
    // A fault in the frames queues its own close code, and then shows as a failure here.
    if (wslay_event_recv(context_.get()) != 0) {
      queue_close(WSLAY_CODE_PROTOCOL_ERROR, "");
    }
    unread_ = {};
    take_control_frames();
  }

  Incoming next() override {
    if ((received_.empty() ? announced_ : received_.front().size()) > limit_.bytes) {
      return over_limit(limit_.name, "the message is longer than the limit of {} bytes",
                        limit_.bytes)
          .value();
    }
    if (!received_.empty()) {
      current_ = std::move(received_.front());
      received_.pop_front();
      return Inbound{encoding_.value_or(Encoding::Json), current_};
    }
    current_ = std::string();
    Answer answer{.bytes = std::exchange(control_frames_, {}), .then_close = has_closed_};
    return answer.bytes.empty() && !answer.then_close ? Incoming(NothingYet()) : std::move(answer);
  }

  void frame(std::string_view message, std::string& out) override {
    if (!control_frames_.empty()) {
      out += std::exchange(control_frames_, {});
    }
    if (!has_closed_) {
      append_data_frame(encoding_ == Encoding::Binary ? WSLAY_BINARY_FRAME : WSLAY_TEXT_FRAME,
                        message, out);
    }
  }

  std::string farewell(const Error& error) override {
    std::string bytes;
    frame(encode(encoding_.value_or(Encoding::Json), error_message(error, true)), bytes);
    if (error.limit == limit_.name) {
      queue_close(WSLAY_CODE_MESSAGE_TOO_BIG, "");
    } else {
      const bool stopping = error.code == ErrorCode::Unavailable;
      queue_close(stopping ? WSLAY_CODE_GOING_AWAY : WSLAY_CODE_POLICY_VIOLATION, "");
    }
    take_control_frames();
    return bytes + std::exchange(control_frames_, {});
  }

 private:
  static WebSocketTransport& self(void* user) { return *static_cast<WebSocketTransport*>(user); }

  static ssize_t on_read(wslay_event_context_ptr context, std::uint8_t* buffer, std::size_t room,
                         int /*flags*/, void* user) {
    std::string_view& unread = self(user).unread_;
    if (unread.empty()) {
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    }
    const std::size_t count = std::min(room, unread.size());
    std::copy_n(as_octets(unread), count, buffer);
    unread.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }

  static ssize_t on_write(wslay_event_context_ptr /*context*/, const std::uint8_t* data,
                          std::size_t count, int /*flags*/, void* user) {
    self(user).control_frames_.append(reinterpret_cast<const char*>(data), count);
    return static_cast<ssize_t>(count);
  }

  static void on_frame(wslay_event_context_ptr /*context*/,
                       const wslay_event_on_frame_recv_start_arg* frame, void* user) {
    WebSocketTransport& transport = self(user);
    transport.in_control_frame_ = wslay_is_ctrl_frame(frame->opcode);
    if (transport.in_control_frame_) {
      return;
    }
    transport.announced_ = transport.gathered_.size() + frame->payload_length;
    if (!transport.encoding_) {
      transport.encoding_ = frame->opcode == WSLAY_TEXT_FRAME ? Encoding::Json : Encoding::Binary;
    }
  }

  static void on_chunk(wslay_event_context_ptr /*context*/,
                       const wslay_event_on_frame_recv_chunk_arg* chunk, void* user) {
    if (!self(user).in_control_frame_) {
      self(user).gathered_.append(reinterpret_cast<const char*>(chunk->data), chunk->data_length);
    }
  }

  static void on_message(wslay_event_context_ptr context,
                         const wslay_event_on_msg_recv_arg* message, void* user) {
    if (wslay_is_ctrl_frame(message->opcode)) {
      return;
    }
    WebSocketTransport& transport = self(user);
    const Encoding encoding =
        message->opcode == WSLAY_TEXT_FRAME ? Encoding::Json : Encoding::Binary;
    transport.announced_ = 0;
    if (transport.encoding_ == encoding) {
      transport.received_.push_back(std::exchange(transport.gathered_, {}));
    } else {
      transport.queue_close(WSLAY_CODE_UNSUPPORTED_DATA, "text and binary cannot be mixed");
      wslay_event_shutdown_read(context);
    }
  }

  void queue_close(wslay_status_code code, std::string_view reason) {
    wslay_event_queue_close(context_.get(), code, as_octets(reason), reason.size());
  }

  void take_control_frames() {
    const std::size_t start = control_frames_.size();
    wslay_event_send(context_.get());
    has_closed_ = wslay_event_get_close_sent(context_.get()) != 0;
    // For a frame header that it cannot read, wslay closes with no code. RFC 6455 has 1002 for
    // that.
    using namespace std::string_view_literals;
    if (wslay_event_get_close_received(context_.get()) == 0 &&
        std::string_view(control_frames_).substr(start) == "\x88\x00"sv) {
      control_frames_.replace(start, 2, "\x88\x02\x03\xea"sv);
    }
  }

  std::unique_ptr<wslay_event_context, void (*)(wslay_event_context_ptr)> context_{
      nullptr, wslay_event_context_free};
  std::optional<Encoding> encoding_;
  bool has_closed_ = false;     // Nothing may follow a close.
  std::string control_frames_;  // Pongs and the close, until they are passed on.
  MessageLimit limit_;
  std::string gathered_;         // Of the message that is arriving.
  std::uint64_t announced_ = 0;  // Its length so far, by its frames' headers.
  bool in_control_frame_ = false;
  std::list<std::string> received_;  // Unlike a deque, it holds no memory while it is empty.
  std::string current_;
  std::string_view unread_;  // For wslay's callback, during `push`.
};

}  // namespace

std::unique_ptr<Transport> make_websocket_transport() {
  return std::make_unique<WebSocketTransport>();
}

}  // namespace camrig
