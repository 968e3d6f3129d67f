#include "net/connection.h"

#include <cctype>

#include <asio/co_spawn.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <netinet/tcp.h>
#include <spdlog/spdlog.h>

#include "net/http_transport.h"
#include "net/listen.h"
#include "net/liveness.h"
#include "net/rethrow.h"
#include "net/status_pages.h"
#include "net/tls_acceptor.h"

namespace camrig {
namespace {

// Keeps a backlog out of the kernel, where a newer frame could not replace it.
constexpr int kMostUnsentBytes = 4096;

// Closing with input unread resets the connection, which can destroy the last reply. So the server
// reads on, and gives the client this long to close first.
constexpr Seconds kLingerSeconds = 1;

Peer peer_of(const asio::ip::tcp::socket& socket) {
  asio::error_code already_gone;
  const asio::ip::address address = socket.remote_endpoint(already_gone).address();
  const asio::ip::address_v6 mapped =
      address.is_v4() ? make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6();
  return {.address = mapped.to_bytes(),
          .is_loopback = mapped.is_v4_mapped()
                             ? make_address_v4(asio::ip::v4_mapped, mapped).is_loopback()
                             : mapped.is_loopback()};
}

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket, NetContext& context)
    : socket_(std::move(socket)),
      peer_(peer_of(socket_)),
      context_(context),
      deadline_(socket_.get_executor()),
      drained_(socket_.get_executor()) {}

void Connection::start() {
  // These fail only on a socket that is already dead, which the first read then reports.
  asio::error_code ignored;
  socket_.non_blocking(true, ignored);
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  probe_when_idle(socket_);
  set_most_unsent(kMostUnsentBytes);

  take_ticket();
  enrol();
  asio::co_spawn(context_.io, read_until_closed(shared_from_this(), {}), rethrow);
}

void Connection::set_most_unsent(int bytes) {
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &bytes, sizeof bytes);
}

void Connection::enrol() {
  context_.connections.insert(this);
  account_ = context_.accounts.of(peer_, context_.clock.now());
  if (account_) {
    allowance_.set_address(*account_);
  }
  set_deadline(time_for_hello());
}

asio::awaitable<void> Connection::read_until_closed(std::shared_ptr<Connection> /*self*/,
                                                    asio::error_code error) {
  if (held_hello_) {
    co_await handle_received();
  }
  while (!error && !move_) {
    co_await socket_.async_wait(asio::socket_base::wait_read,
                                asio::redirect_error(asio::use_awaitable, error));
    const std::string_view bytes = error ? std::string_view() : read_some(error);
    if (bytes.empty() || closing_) {
      continue;
    }
    allowance_.take_bytes(bytes.size(), context_.clock.now());
    if (tls_) {
      receive_encrypted(bytes, error);
    } else if (!heard_ && context_.premises.tls != nullptr && begins_tls(bytes)) {
      co_await start_tls(std::string(bytes), error);
    } else {
      receive(bytes);
    }
    co_await handle_received();
  }
  if (error == asio::error::eof && !closing_ && !move_) {
    handle(transport_->finish());
    co_await handle_received();
  }
  if (move_ && !closing_ && hand_over(error)) {
    co_return;
  }
  input_ended_ = true;
  close_within(limits().unread_time);
}

std::string_view Connection::read_some(asio::error_code& error) {
  const std::size_t count = socket_.read_some(asio::buffer(context_.read_buffer), error);
  if (error == asio::error::would_block) {
    error.clear();
  }
  return {context_.read_buffer.data(), count};
}

void Connection::receive(std::string_view bytes) {
  if (std::exchange(heard_, true)) {
    transport_->push(bytes);
  } else {
    receive_first(bytes);
  }
}

void Connection::receive_first(std::string_view bytes) {
  std::optional<Error> needs_tls;
  if (!tls_ && context_.premises.tls != nullptr && !context_.premises.tls->allows_plain() &&
      !peer_.is_loopback) {
    needs_tls =
        Error{ErrorCode::PermissionDenied,
              "this server takes only TLS from other machines; connect with tls://, wss:// or "
              "https://, or start it with --allow-plain"};
  }
  // The first byte tells the transports apart.
  const auto first = static_cast<unsigned char>(bytes.front());
  if (first == 0) {
    transport_ = make_stream_transport(Encoding::Binary);
  } else if (std::isupper(first) != 0) {
    transport_ = make_http_transport(
        context_.premises.site, tls_ ? tls_->certified_names() : nullptr,
        status_pages_for(context_.service, context_.premises.site, context_.clock, peer_),
        std::exchange(needs_tls, std::nullopt));
  } else if (begins_tls(bytes) && !tls_) {
    refuse({.message = "this server has no TLS; start it with --tls-cert and --tls-key"});
  } else if (first != '{' && std::isspace(first) == 0) {
    refuse({.message = fmt::format(
                "the first byte must be '{{' for JSON, or 0 for the length of a binary message of "
                "at most {} bytes, not {}",
                limits().message_bytes, quote(bytes.substr(0, 1)))});
  }
  transport_->push(bytes);
  if (needs_tls) {
    refuse(*needs_tls);
  }
}

void Connection::note_hello(const Inbound& message) {
  arrival_ = {};
  if (move_) {
    held_hello_ = message;
  }
  if (!has_greeted_ && !closing_ && client_ && context_.service.has_said_hello(*client_)) {
    has_greeted_ = true;
    allowance_.set_role(context_.service.role_of(*client_));
    set_deadline(check_interval());
  }
}

bool Connection::is_waiting() const {
  return client_ && context_.service.is_waiting(*client_);
}

asio::awaitable<void> Connection::wait_for_service() {
  while (is_waiting()) {
    asio::error_code woken;
    drained_.expires_at(asio::steady_timer::time_point::max());
    co_await drained_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
  }
}

// A client that does not read its replies is not read from, which bounds them.
asio::awaitable<void> Connection::wait_for_replies_to_be_read() {
  asio::error_code woken;
  drained_.expires_at(context_.clock.at(context_.clock.now() + limits().unread_time));
  co_await drained_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
  if (woken || closing_) {
    co_return;
  }
  const Error error = over_limit("unread_bytes", "over {} bytes of replies went unread for {} s",
                                 limits().unread_bytes, limits().unread_time)
                          .value();
  // The error waits behind those replies, so the log may be the only place where it is seen.
  spdlog::warn("closing the connection from {}: {}", peer_text(), error.message);
  say_farewell(error);
  close_within(limits().unread_time);
}

bool Connection::handle(Incoming incoming) {
  if (const auto* message = std::get_if<Inbound>(&incoming)) {
    handle_message(*message);
  } else if (auto* answer = std::get_if<Answer>(&incoming)) {
    outbox_.add_bytes(answer->bytes);
    if (answer->successor) {
      transport_ = std::move(answer->successor);
      set_deadline(time_for_hello());
    }
    if (answer->then_close) {
      close_within(limits().unread_time);
    }
    flush();
  } else if (const auto* error = std::get_if<Error>(&incoming)) {
    refuse(*error);
  }
  return !std::holds_alternative<NothingYet>(incoming);
}

void Connection::end_session() {
  if (const std::optional<ClientId> client = std::exchange(client_, std::nullopt)) {
    context_.service.disconnect(*client, context_.clock.now());
  }
}

void Connection::say_farewell(const Error& error) {
  const std::string farewell = transport_->farewell(error);
  // An idle HTTP connection has asked nothing, and is told nothing.
  if (!farewell.empty()) {
    context_.service.metrics().count_refusal(error);
  }
  outbox_.add_bytes(farewell);
}

void Connection::refuse(const Error& error) {
  // Within a handshake there is no way to say why.
  if (!closing_ && !in_handshake_) {
    say_farewell(error);
  }
  close_within(kLingerSeconds);
}

void Connection::dismiss() {
  if (heard_) {
    refuse({ErrorCode::Unavailable, "the server is stopping"});
  } else {
    // It may be a browser's spare, which would take any words for the answer to its next request.
    close_within(kLingerSeconds);
  }
}

// The service is in the middle of a call, so it hears of the end later.
void Connection::close(const Error& error) {
  if (!std::exchange(closing_, true)) {
    outbox_.drop_frame();
    say_farewell(error);
    set_deadline(kLingerSeconds);
    asio::post(socket_.get_executor(),
               [self = shared_from_this()] { self->close_within(kLingerSeconds); });
  }
}

void Connection::send_reply(std::string_view message) {
  if (!closing_) {
    if (outbox_.holds_frame()) {
      note_dropped_frame();
    }
    outbox_.add_reply(*transport_, message);
    flush();
  }
}

void Connection::send_frame(const std::shared_ptr<const std::string>& message) {
  if (!closing_) {
    if (outbox_.holds_frame()) {
      note_dropped_frame();
    }
    is_active_ = is_active_ || !waiting_to_write_;
    outbox_.set_frame(*transport_, message);
    flush();
  }
}

bool Connection::is_backed_up() const {
  // TLS has replies of its own, which a client can provoke.
  return outbox_.front().size() + (tls_ ? tls_->own_bytes() : 0) > limits().unread_bytes;
}

std::string_view Connection::unsent() {
  return tls_ && !output_ended_ ? tls_->unsent(outbox_.front(), closing_) : outbox_.front();
}

void Connection::flush() {
  if (output_ended_) {
    outbox_ = {};
  }
  asio::error_code error;
  std::string_view bytes = unsent();
  while (!waiting_to_write_ && !error && !bytes.empty()) {
    const std::size_t count = socket_.send(asio::buffer(bytes), 0, error);
    outbox_.consume(*transport_, tls_ ? tls_->consume(count) : count);
    bytes = unsent();
  }
  if (error == asio::error::would_block) {
    waiting_to_write_ = true;
    socket_.async_wait(asio::socket_base::wait_write,
                       [self = shared_from_this()](const asio::error_code& /*shown_by_send*/) {
                         self->waiting_to_write_ = false;
                         self->is_active_ = true;
                         self->flush();
                         if (!self->is_backed_up()) {
                           self->drained_.cancel();
                         }
                       });
  } else if (input_ended_ && (error || bytes.empty())) {
    close_now();
  } else if (error) {
    // The socket stays open for the reader, to apply the commands that arrived before the client
    // went. The shutdown makes sure that it then comes to an end.
    end_output();
    socket_.shutdown(asio::socket_base::shutdown_both, error);
  } else if (closing_ && bytes.empty()) {
    socket_.shutdown(asio::socket_base::shutdown_send, error);
  }
}

void Connection::end_output() {
  output_ended_ = true;
  outbox_ = {};
  drained_.cancel();
}

void Connection::close_within(Seconds seconds) {
  end_session();
  outbox_.drop_frame();
  const bool sooner = context_.clock.at(context_.clock.now() + seconds) < deadline_.expiry();
  if (socket_.is_open() && (!closing_ || sooner)) {
    set_deadline(seconds);
  }
  closing_ = true;
  drained_.cancel();
  flush();
}

// The session is left for the reader to end, since the service may be in the middle of a send.
void Connection::close_now() {
  asio::error_code ignored;
  socket_.close(ignored);
  deadline_.cancel();
  end_output();
  if (context_.connections.erase(this) > 0) {
    return_ticket();
  }
}

std::string Connection::peer_text() const {
  asio::error_code already_gone;
  return address_text(socket_.remote_endpoint(already_gone));
}

}  // namespace camrig
