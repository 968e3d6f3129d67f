#pragma once

#include <memory>
#include <optional>

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "net/context.h"
#include "net/outbox.h"

namespace camrig {

// One TCP client. A coroutine reads; writes go out at once, and wait only when the socket is full.
class Connection final : public Link, public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, NetContext& context);

  // It keeps itself alive until it has closed.
  void start();

  // Tells the client why, and closes.
  void refuse(const Error& error);

  void send_reply(std::string_view message) override;
  void send_frame(const std::shared_ptr<const std::string>& message) override;
  void resume() override { drained_.cancel(); }
  [[nodiscard]] bool is_backed_up() const override;
  [[nodiscard]] bool is_busy() const override { return waiting_to_write_ || output_ended_; }
  [[nodiscard]] bool is_gone() const override { return output_ended_; }

 private:
  asio::awaitable<void> read_until_closed(std::shared_ptr<Connection> self);
  void receive(std::string_view bytes);
  asio::awaitable<void> handle_received();
  asio::awaitable<void> wait_for_replies_to_be_read();
  [[nodiscard]] bool is_waiting() const;
  asio::awaitable<void> wait_for_service();
  // False if there was nothing to do.
  bool handle(Incoming incoming);
  void end_session();

  void flush();
  void end_output();
  void close_within(Seconds seconds);
  void close_now();
  void on_deadline();
  void set_deadline(Seconds from_now);

  asio::ip::tcp::socket socket_;
  NetContext& context_;
  asio::steady_timer deadline_;  // For the hello, then checks on the host, then closing.
  asio::steady_timer drained_;   // Cancelled to wake a reader that waits.

  // JSON until the first byte says otherwise, so that even a silent client is told why it is
  // closed.
  std::unique_ptr<Transport> transport_ = make_stream_transport(Encoding::Json);
  std::optional<ClientId> client_;
  Outbox outbox_;
  bool heard_ = false;
  bool waiting_to_write_ = false;
  bool closing_ = false;
  bool input_ended_ = false;
  bool output_ended_ = false;
};

}  // namespace camrig
