#include "net/connection.h"

#include <array>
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

namespace camrig {
namespace {

// The others and the tick get a turn after each read.
constexpr std::size_t kReadBytes = 4096;

// Closing with input unread resets the connection, which can destroy the last reply. So the server
// reads on, and gives the client this long to close first.
constexpr Seconds kLingerSeconds = 1;

constexpr Seconds kHostCheckSeconds = 5;

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket, NetContext& context)
    : socket_(std::move(socket)),
      context_(context),
      deadline_(socket_.get_executor()),
      drained_(socket_.get_executor()) {}

void Connection::start() {
  // These fail only on a socket that is already dead, which the first read then reports.
  asio::error_code ignored;
  socket_.non_blocking(true, ignored);
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  probe_when_idle(socket_);
  // Keeps a backlog out of the kernel, where a newer frame could not replace it.
  const int most_unsent = kReadBytes;
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent,
             sizeof most_unsent);

  context_.connections.insert(this);
  set_deadline(limits::kHelloSeconds);
  asio::co_spawn(socket_.get_executor(), read_until_closed(shared_from_this()), rethrow);
}

asio::awaitable<void> Connection::read_until_closed(std::shared_ptr<Connection> /*self*/) {
  std::array<char, kReadBytes> buffer{};
  asio::error_code error;
  while (!error) {
    const std::size_t count = co_await socket_.async_read_some(
        asio::buffer(buffer), asio::redirect_error(asio::use_awaitable, error));
    if (count > 0 && !closing_) {
      receive({buffer.data(), count});
      co_await handle_received();
    }
  }
  if (error == asio::error::eof && !closing_) {
    handle(transport_->finish());
    co_await wait_for_service();
  }
  input_ended_ = true;
  close_within(limits::kReplyBacklogSeconds);
}

void Connection::receive(std::string_view bytes) {
  if (std::exchange(heard_, true)) {
    transport_->push(bytes);
    return;
  }
  // The first byte tells the transports apart.
  const auto first = static_cast<unsigned char>(bytes.front());
  if (first == 0) {
    transport_ = make_stream_transport(Encoding::Binary);
  } else if (std::isupper(first) != 0) {
    transport_ = make_http_transport(context_.site);
  } else if (first != '{' && std::isspace(first) == 0) {
    refuse({.message = fmt::format(
                "the first byte must be '{{' for JSON, or 0 for the length of a binary message of "
                "at most {} bytes, not {}",
                limits::kMessageBytes, quote(bytes.substr(0, 1)))});
  }
  transport_->push(bytes);
  if (context_.connections.size() > limits::kConnections) {
    refuse({ErrorCode::ResourceExhausted,
            fmt::format("the server is at its limit of {} connections", limits::kConnections)});
  }
}

asio::awaitable<void> Connection::handle_received() {
  Seconds turn_began = context_.clock.now();
  while (!closing_) {
    if (is_waiting()) {
      co_await wait_for_service();
    } else if (is_backed_up()) {
      co_await wait_for_replies_to_be_read();
    } else if (context_.clock.now() - turn_began > limits::kConnectionTurnSeconds) {
      co_await asio::post(socket_.get_executor(), asio::use_awaitable);
    } else if (handle(transport_->next())) {
      continue;
    } else {
      break;
    }
    turn_began = context_.clock.now();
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
  drained_.expires_at(context_.clock.at(context_.clock.now() + limits::kReplyBacklogSeconds));
  co_await drained_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
  if (woken || closing_) {
    co_return;
  }
  const Error error{ErrorCode::ResourceExhausted,
                    fmt::format("over {} bytes of replies went unread for {} s",
                                limits::kReplyBacklogBytes, limits::kReplyBacklogSeconds)};
  // The error waits behind those replies, so the log may be the only place where it is seen.
  asio::error_code ignored;
  spdlog::warn("closing the connection from {}: {}", address_text(socket_.remote_endpoint(ignored)),
               error.message);
  outbox_.add_bytes(transport_->farewell(error));
  close_within(limits::kReplyBacklogSeconds);
}

bool Connection::handle(Incoming incoming) {
  if (const auto* message = std::get_if<Inbound>(&incoming)) {
    const ClientId client = client_ ? *client_ : context_.service.connect(*this, message->encoding);
    client_ = client;
    context_.service.receive(client, message->bytes, context_.clock.now());
  } else if (auto* answer = std::get_if<Answer>(&incoming)) {
    outbox_.add_bytes(answer->bytes);
    if (answer->successor) {
      transport_ = std::move(answer->successor);
      set_deadline(limits::kHelloSeconds);
    }
    if (answer->then_close) {
      close_within(limits::kReplyBacklogSeconds);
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

void Connection::refuse(const Error& error) {
  if (!closing_) {
    outbox_.add_bytes(transport_->farewell(error));
  }
  close_within(kLingerSeconds);
}

void Connection::send_reply(std::string_view message) {
  outbox_.add_reply(*transport_, message);
  flush();
}

void Connection::send_frame(const std::shared_ptr<const std::string>& message) {
  outbox_.set_frame(*transport_, message);
  flush();
}

bool Connection::is_backed_up() const {
  return outbox_.front().size() > limits::kReplyBacklogBytes;
}

void Connection::flush() {
  if (output_ended_) {
    outbox_ = {};
  }
  asio::error_code error;
  while (!waiting_to_write_ && !error && !outbox_.front().empty()) {
    outbox_.consume(*transport_, socket_.send(asio::buffer(outbox_.front()), 0, error));
  }
  if (error == asio::error::would_block) {
    waiting_to_write_ = true;
    socket_.async_wait(asio::socket_base::wait_write,
                       [self = shared_from_this()](const asio::error_code& /*shown_by_send*/) {
                         self->waiting_to_write_ = false;
                         self->flush();
                         if (!self->is_backed_up()) {
                           self->drained_.cancel();
                         }
                       });
  } else if (input_ended_ && (error || outbox_.front().empty())) {
    close_now();
  } else if (error) {
    // The socket stays open for the reader, to apply the commands that arrived before the client
    // went. The shutdown makes sure that it then comes to an end.
    end_output();
    socket_.shutdown(asio::socket_base::shutdown_both, error);
  } else if (closing_ && outbox_.front().empty()) {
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
  context_.connections.erase(this);
}

void Connection::set_deadline(Seconds from_now) {
  deadline_.expires_at(context_.clock.at(context_.clock.now() + from_now));
  deadline_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
    // A wait that has already ended cannot be cancelled, though the deadline may since have moved.
    if (!cancelled && self->socket_.is_open() &&
        self->deadline_.expiry() <= ServerClock::Steady::now()) {
      self->on_deadline();
    }
  });
}

void Connection::on_deadline() {
  if (closing_) {
    close_now();
  } else if (!client_ || !context_.service.has_said_hello(*client_)) {
    refuse({ErrorCode::FailedPrecondition,
            fmt::format("no hello came within {} s", limits::kHelloSeconds)});
  } else if (has_vanished(socket_)) {
    // A reset, so that the kernel stops trying too.
    asio::error_code ignored;
    socket_.set_option(asio::socket_base::linger(true, 0), ignored);
    close_now();
  } else {
    set_deadline(kHostCheckSeconds);
  }
}

}  // namespace camrig
