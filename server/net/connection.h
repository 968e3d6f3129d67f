#pragma once

#include <memory>
#include <optional>

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "net/context.h"
#include "net/outbox.h"
#include "net/tls_stream.h"

namespace camrig {

// One TCP client. A coroutine reads; writes go out at once, and wait only when the socket is full.
class Connection final : public Link, public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, NetContext& context);

  // It keeps itself alive until it has closed.
  void start();

  // Tells the client why, and closes.
  void refuse(const Error& error);
  // As the server stops.
  void dismiss();

  void send_reply(std::string_view message) override;
  bool take_long_reply(v1::ServerMessage& reply) override;
  void send_frame(const std::shared_ptr<const std::string>& message) override;
  void resume() override { drained_.cancel(); }
  void move_to(const Move& move) override { move_ = move; }
  void close(const Error& error) override;
  [[nodiscard]] bool is_backed_up() const override;
  [[nodiscard]] bool is_busy() const override { return waiting_to_write_ || output_ended_; }
  [[nodiscard]] bool is_gone() const override { return output_ended_; }
  Allowance* allowance() override { return &allowance_; }

 private:
  void enrol();
  // `error` is that of the last read, which may have been on another thread.
  asio::awaitable<void> read_until_closed(std::shared_ptr<Connection> self, asio::error_code error);
  // The bytes are in the thread's buffer, so they last only until this connection next waits.
  std::string_view read_some(asio::error_code& error);
  asio::awaitable<void> start_tls(std::string first, asio::error_code& error);
  // Takes bytes off the wire. It sets `error` if TLS says that they were the last.
  void receive_encrypted(std::string_view bytes, asio::error_code& error);
  void receive(std::string_view bytes);
  // Chooses the transport.
  void receive_first(std::string_view bytes);

  // These are in connection_admission.cpp.
  void take_ticket();
  void return_ticket();
  [[nodiscard]] Seconds time_for_hello() const;
  // For one that has no place. False if it is turned away.
  bool find_place(const Inbound& first);
  // If it has no place.
  void turn_away();

  // These are in connection_move.cpp.
  // False if it must close instead.
  bool hand_over(const asio::error_code& read_error);
  void arrive(const asio::error_code& read_error);

  // These are in connection_pacing.cpp.
  asio::awaitable<void> handle_received();
  // False if no message is left.
  bool take_turn();
  void charge_turn(Seconds began, Seconds cpu_began);
  Seconds& served();
  [[nodiscard]] MessageLimit message_limit() const;
  void handle_message(const Inbound& message);
  asio::awaitable<void> handle_long_message(Inbound message);
  asio::awaitable<void> send_long_reply();
  asio::thread_pool& helper_thread();
  asio::awaitable<void> slow_down(Overdraft over);

  // Follows each message that the service has been given.
  void note_hello(const Inbound& message);
  asio::awaitable<void> wait_for_replies_to_be_read();
  [[nodiscard]] bool is_waiting() const;
  asio::awaitable<void> wait_for_service();
  // False if there was nothing to do.
  bool handle(Incoming incoming);
  void end_session();
  void say_farewell(const Error& error);
  [[nodiscard]] const Limits& limits() const { return context_.premises.limits; }

  // The bytes to put on the wire next; empty if there are none.
  std::string_view unsent();
  void flush();
  void end_output();
  void close_within(Seconds seconds);
  void close_now();
  void set_most_unsent(int bytes);
  [[nodiscard]] std::string peer_text() const;

  // These are in connection_deadlines.cpp.
  void set_deadline(Seconds from_now);
  void on_deadline();
  void check_on_client();
  [[nodiscard]] Seconds check_interval() const;

  asio::ip::tcp::socket socket_;
  Peer peer_;
  NetContext& context_;
  asio::steady_timer deadline_;  // For the hello, then checks on the host, then closing.
  asio::steady_timer drained_;   // Cancelled to wake a reader that waits.

  // JSON until the first byte says otherwise, so that even a silent client is told why it is
  // closed.
  std::unique_ptr<Transport> transport_ = make_stream_transport(Encoding::Json);
  std::optional<ClientId> client_;
  Outbox outbox_;
  std::unique_ptr<TlsStream> tls_;  // Once a handshake is done.
  bool in_handshake_ = false;
  bool heard_ = false;
  bool waiting_to_write_ = false;
  bool closing_ = false;
  bool input_ended_ = false;
  bool output_ended_ = false;

  Admission::Ticket ticket_;
  std::shared_ptr<AddressAccount> account_;  // Null for loopback.
  Allowance allowance_{limits()};
  Seconds served_ = 0;                             // Its own place in `Turns`.
  std::optional<Inbound> long_message_;            // To be decoded off this thread.
  std::shared_ptr<v1::ServerMessage> long_reply_;  // Likewise, to be encoded.
  std::optional<Move> move_;                       // That it has yet to make.
  Move arrival_;                       // That brought it here, until its hello has been handled.
  std::optional<Inbound> held_hello_;  // Over a move. The transport keeps its bytes.
  bool has_greeted_ = false;
  bool is_handling_ = false;
  bool is_active_ = false;  // Since the last check. A flag costs a frame less than the time would.
  Seconds active_at_ = 0;
};

}  // namespace camrig
