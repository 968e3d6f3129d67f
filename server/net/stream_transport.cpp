#include "camrig/v1/camrig.pb.h"
#include "net/transport.h"
#include "wire/codec.h"

namespace camrig {
namespace {

class StreamTransport final : public Transport {
 public:
  explicit StreamTransport(Encoding encoding) : encoding_(encoding), splitter_(encoding) {}

  void push(std::string_view bytes) override { splitter_.push(bytes); }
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
      return split.error();
    }
    const std::optional<std::string_view>& message = *split;
    return message ? Incoming(Inbound{encoding_, *message}) : NothingYet();
  }

  Encoding encoding_;
  MessageSplitter splitter_;
};

}  // namespace

std::unique_ptr<Transport> make_stream_transport(Encoding encoding) {
  return std::make_unique<StreamTransport>(encoding);
}

}  // namespace camrig
