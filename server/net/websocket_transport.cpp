#include <algorithm>
#include <deque>
#include <limits>
#include <new>
#include <optional>

#include <wslay/wslay.h>

#include "camrig/v1/camrig.pb.h"
#include "net/transport.h"
#include "wire/codec.h"

namespace camrig {
namespace {

const std::uint8_t* as_octets(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

// wslay does the frames: masks, fragments, pings, closing, and the close codes for each fault.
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
    Answer answer;
    drain(answer.bytes);
    answer.then_close = wslay_event_get_close_sent(context_.get()) != 0;
    return answer.bytes.empty() && !answer.then_close ? Incoming(NothingYet()) : std::move(answer);
  }

  void frame(std::string_view message, std::string& out) override {
    const std::uint8_t opcode =
        encoding_ == Encoding::Binary ? WSLAY_BINARY_FRAME : WSLAY_TEXT_FRAME;
    const wslay_event_msg queued{
        .opcode = opcode, .msg = as_octets(message), .msg_length = message.size()};
    // This is refused once a close is on its way, and nothing may follow that.
    wslay_event_queue_msg(context_.get(), &queued);
    drain(out);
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
    drain(bytes);
    return bytes;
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
    self(user).out_->append(reinterpret_cast<const char*>(data), count);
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

  void drain(std::string& out) {
    out_ = &out;
    const std::size_t start = out.size();
    wslay_event_send(context_.get());
    out_ = nullptr;
    // For a frame header that it cannot read, wslay closes with no code. RFC 6455 has 1002 for
    // that.
    using namespace std::string_view_literals;
    if (wslay_event_get_close_received(context_.get()) == 0 &&
        std::string_view(out).substr(start) == "\x88\x00"sv) {
      out.replace(start, 2, "\x88\x02\x03\xea"sv);
    }
  }

  std::unique_ptr<wslay_event_context, void (*)(wslay_event_context_ptr)> context_{
      nullptr, wslay_event_context_free};
  std::optional<Encoding> encoding_;
  MessageLimit limit_;
  std::string gathered_;         // Of the message that is arriving.
  std::uint64_t announced_ = 0;  // Its length so far, by its frames' headers.
  bool in_control_frame_ = false;
  std::deque<std::string> received_;
  std::string current_;
  // For wslay's callbacks, during a call.
  std::string_view unread_;
  std::string* out_ = nullptr;
};

}  // namespace

std::unique_ptr<Transport> make_websocket_transport() {
  return std::make_unique<WebSocketTransport>();
}

}  // namespace camrig
