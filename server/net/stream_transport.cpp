#include "base/server_limits.h"
#include "camrig/v1/camrig.pb.h"
#include "net/transport.h"
#include "wire/codec.h"

namespace camrig {
namespace {

class StreamTransport final : public Transport {
 public:
  explicit StreamTransport(Encoding encoding) : encoding_(encoding), splitter_(encoding) {}

  void push(std::string_view bytes) override { splitter_.push(bytes); }
  void limit_messages(const MessageLimit& limit) override {
    splitter_.set_most_bytes(limit.bytes);
    limit_name_ = limit.name;
  }

  Incoming next() override { return incoming(splitter_.next()); }
  Incoming finish() override { return incoming(splitter_.finish()); }

  void frame(std::string_view message, std::string& out) override {
    append_framed(encoding_, message, out);
  }

  std::string farewell(const Error& error) override {
    std::string bytes;
    frame(encode(encoding_, error_message(error, true)), bytes);
    return bytes;
  }

 private:
  [[nodiscard]] Incoming incoming(const Result<std::optional<std::string_view>>& split) const {
    if (!split) {
      const bool is_too_long = split.error().code == ErrorCode::ResourceExhausted;
      return is_too_long ? naming_limit(limit_name_, Failure(split.error())).value()
                         : split.error();
    }
    const std::optional<std::string_view>& message = *split;
    return message ? Incoming(Inbound{encoding_, *message}) : NothingYet();
  }

  Encoding encoding_;
  MessageSplitter splitter_;
  std::string_view limit_name_ = MessageLimit().name;
};

}  // namespace

std::unique_ptr<Transport> make_stream_transport(Encoding encoding) {
  return std::make_unique<StreamTransport>(encoding);
}

}  // namespace camrig
