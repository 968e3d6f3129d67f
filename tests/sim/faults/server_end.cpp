#include "sim/faults/server_end.h"

namespace camrig::faults {
namespace {

constexpr std::size_t kFramingBytes = 4;

}  // namespace

ServerEnd::ServerEnd(std::shared_ptr<Wire> wire, Service& service)
    : wire_(std::move(wire)),
      service_(&service),
      transport_(make_stream_transport(wire_->encoding)),
      client_(service.connect(*this, wire_->encoding, {.is_loopback = false})) {}

bool ServerEnd::step(Seconds now) {
  flush();
  read(now);
  if (farewell_) {
    outbox_.drop_frame();
    outbox_.add_bytes(transport_->farewell(*farewell_));
    may_hold_ = outbox_.front().size();
    flush();
  } else if (!wire_->up.has_ended() || service_->is_waiting(client_)) {
    return true;
  }
  wire_->down.close();
  service_->disconnect(client_, now);
  return false;
}

void ServerEnd::read(Seconds now) {
  while (!farewell_ && !service_->is_waiting(client_) && !is_backed_up()) {
    const Incoming incoming = transport_->next();
    if (const auto* message = std::get_if<Inbound>(&incoming)) {
      service_->receive(client_, message->bytes, now);
    } else if (const auto* error = std::get_if<Error>(&incoming)) {
      close(*error);
    } else if (const std::string bytes = wire_->up.read(); !bytes.empty()) {
      transport_->push(bytes);
    } else {
      return;
    }
  }
}

void ServerEnd::send_reply(std::string_view message) {
  may_hold_ += message.size() + kFramingBytes;
  outbox_.add_reply(*transport_, message);
  flush();
}

void ServerEnd::send_frame(const std::shared_ptr<const std::string>& message) {
  longest_frame_ = std::max(longest_frame_, message->size() + kFramingBytes);
  outbox_.set_frame(*transport_, message);
  flush();
}

bool ServerEnd::is_backed_up() const {
  return outbox_.front().size() > service_->limits().unread_bytes;
}

void ServerEnd::flush() {
  while (!outbox_.front().empty()) {
    const std::size_t taken = wire_->down.write(outbox_.front());
    if (taken == 0) {
      require(outbox_.front().size() <= may_hold_ + longest_frame_,
              "an outbox holds {} bytes, though its replies and one frame come to {}",
              outbox_.front().size(), may_hold_ + longest_frame_);
      return;
    }
    outbox_.consume(*transport_, taken);
  }
  may_hold_ = 0;
}

}  // namespace camrig::faults
