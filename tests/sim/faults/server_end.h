#pragma once

#include <memory>
#include <optional>

#include "net/outbox.h"
#include "service/service.h"
#include "sim/faults/network.h"

namespace camrig::faults {

// The server's end of a connection: the real transport and outbox, with a wire for a socket.
class ServerEnd final : public Link {
 public:
  ServerEnd(std::shared_ptr<Wire> wire, Service& service);

  // False once the connection has ended, and the service has been told.
  bool step(Seconds now);

  void send_reply(std::string_view message) override;
  void send_frame(const std::shared_ptr<const std::string>& message) override;
  void resume() override {}
  void close(const Error& error) override { farewell_ = error; }
  [[nodiscard]] bool is_backed_up() const override;
  [[nodiscard]] bool is_busy() const override { return !outbox_.front().empty(); }
  [[nodiscard]] bool is_gone() const override { return wire_->up.has_ended(); }

  [[nodiscard]] ClientId client() const { return client_; }
  [[nodiscard]] Wire& wire() const { return *wire_; }

 private:
  void read(Seconds now);
  void flush();

  std::shared_ptr<Wire> wire_;
  Service* service_;
  std::unique_ptr<Transport> transport_;
  ClientId client_;
  Outbox outbox_;
  std::optional<Error> farewell_;
  std::size_t may_hold_ = 0;  // The bytes of the replies since the outbox was last empty.
  std::size_t longest_frame_ = 0;
};

}  // namespace camrig::faults
