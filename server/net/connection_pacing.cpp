// When a connection's messages are handled: within its rates, and in turn with the others.
#include <asio/co_spawn.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

#include "net/connection.h"
#include "service/decoded_message.h"

namespace camrig {
namespace {

struct DecodedAside {
  std::unique_ptr<const DecodedMessage> message;
  Seconds cpu_time = 0;
};

// A coroutine, so that it can be awaited from another executor.
asio::awaitable<DecodedAside> decode_aside(Inbound inbound, std::size_t nesting) {
  const Seconds began = thread_cpu_time();
  DecodedAside decoded;
  decoded.message = std::make_unique<DecodedMessage>(inbound.encoding, inbound.bytes, nesting);
  decoded.cpu_time = thread_cpu_time() - began;
  co_return decoded;
}

struct EncodedAside {
  std::string json;
  Seconds cpu_time = 0;
};

asio::awaitable<EncodedAside> encode_aside(std::shared_ptr<v1::ServerMessage> reply) {
  const Seconds began = thread_cpu_time();
  EncodedAside encoded;
  encoded.json = encode(Encoding::Json, *reply);
  reply.reset();
  encoded.cpu_time = thread_cpu_time() - began;
  co_return encoded;
}

}  // namespace

asio::awaitable<void> Connection::handle_received() {
  is_handling_ = true;
  for (bool has_more = true; has_more && !closing_ && !move_;) {
    if (is_waiting()) {
      co_await wait_for_service();
    } else if (long_message_) {
      co_await handle_long_message(*long_message_);
      long_message_.reset();
    } else if (long_reply_) {
      co_await send_long_reply();
    } else if (is_backed_up()) {
      co_await wait_for_replies_to_be_read();
    } else if (const std::optional<Overdraft> over = allowance_.overdraft(context_.clock.now())) {
      co_await slow_down(*over);
    } else {
      if (!context_.turns.is_free()) {
        co_await context_.turns.wait(served());
      }
      has_more = take_turn();
    }
  }
  is_handling_ = false;
}

Seconds& Connection::served() {
  return account_ && !allowance_.is_trusted() ? account_->served : served_;
}

void Connection::charge_turn(Seconds began, Seconds cpu_began) {
  const Seconds now = context_.clock.now();
  allowance_.take_cpu(thread_cpu_time() - cpu_began, now);
  context_.turns.charge(served(), now - began);
}

bool Connection::take_turn() {
  const Seconds began = context_.clock.now();
  const Seconds cpu_began = thread_cpu_time();
  bool has_more = true;
  // While it waited for this turn, the others of its address may have used up their share.
  Seconds now = began;
  while (has_more && now - began < limits::kConnectionTurnSeconds && !closing_ && !is_waiting() &&
         !long_message_ && !long_reply_ && !move_ && !is_backed_up() &&
         !allowance_.overdraft(now)) {
    transport_->limit_messages(message_limit());
    has_more = handle(held_hello_ ? Incoming(*held_hello_) : transport_->next());
    if (has_more) {
      allowance_.take_message(now);
    }
    now = context_.clock.now();
  }
  charge_turn(began, cpu_began);
  return has_more;
}

MessageLimit Connection::message_limit() const {
  if (!allowance_.is_trusted() && limits().spectator_message_bytes < limits().message_bytes) {
    return {limits().spectator_message_bytes, "spectator_message_bytes"};
  }
  return {limits().message_bytes, "message_bytes"};
}

void Connection::handle_message(const Inbound& message) {
  if (ticket_.refusal && !find_place(message)) {
    return;
  }
  if (!client_) {
    client_ = context_.service.connect(*this, message.encoding, peer_, arrival_.failed_hellos);
  }
  is_active_ = true;
  // At their worst, these take about a turn to decode.
  const std::size_t most_bytes = (message.encoding == Encoding::Json ? 4 : 16) * limits::kKiB;
  held_hello_.reset();
  if (message.bytes.size() > most_bytes) {
    long_message_ = message;
  } else {
    context_.service.receive(*client_, message.bytes, context_.clock.now());
    note_hello(message);
  }
}

asio::thread_pool& Connection::helper_thread() {
  return allowance_.is_trusted() ? context_.premises.decoder : context_.spectators_decoder;
}

// Only `handle_received` would send it.
bool Connection::take_long_reply(v1::ServerMessage& reply) {
  if (is_handling_ && !long_reply_) {
    long_reply_ = std::make_shared<v1::ServerMessage>(std::move(reply));
    return true;
  }
  return false;
}

asio::awaitable<void> Connection::send_long_reply() {
  // A guess is charged first, or all of an address's connections could queue up on credit.
  constexpr Seconds kGuessPerByte = 100e-9;
  const Seconds guess = kGuessPerByte * static_cast<double>(long_reply_->ByteSizeLong());
  allowance_.take_cpu(guess, context_.clock.now());
  const EncodedAside encoded = co_await asio::co_spawn(
      helper_thread(), encode_aside(std::exchange(long_reply_, {})), asio::use_awaitable);
  const Seconds cpu_began = thread_cpu_time();
  send_reply(encoded.json);
  allowance_.take_cpu(encoded.cpu_time - guess + thread_cpu_time() - cpu_began,
                      context_.clock.now());
}

// The transport is not asked for more meanwhile, so the bytes stay where they are.
asio::awaitable<void> Connection::handle_long_message(Inbound message) {
  asio::thread_pool& thread = helper_thread();
  DecodedAside decoded =
      co_await asio::co_spawn(thread, decode_aside(message, limits().nesting), asio::use_awaitable);
  allowance_.take_cpu(decoded.cpu_time, context_.clock.now());
  if (!context_.turns.is_free()) {
    co_await context_.turns.wait(served());
  }
  if (client_ && !closing_) {
    const Seconds began = context_.clock.now();
    const Seconds cpu_began = thread_cpu_time();
    context_.service.receive(*client_, *decoded.message, began);
    note_hello(message);
    charge_turn(began, cpu_began);
  }
  // Freeing it can take as long as making it did.
  asio::post(thread, [spent = std::move(decoded.message)] {});
}

asio::awaitable<void> Connection::slow_down(Overdraft over) {
  if (is_gone() && !allowance_.is_trusted()) {
    // Nothing that it sent would outlast it.
    close_within(0);
    co_return;
  }
  if (allowance_.is_time_to_tell(context_.clock.now())) {
    const Error notice =
        over_limit(over.limit, "this client is over {} {}, so its messages wait; none is lost",
                   over.rate, over.unit)
            .value();
    spdlog::warn("slowing the connection from {}: it is over {}", peer_text(), over.limit);
    if (client_ && has_greeted_) {
      context_.service.notify(*client_, notice);
    }
  }
  // Waking for each message would cost more than the messages.
  constexpr Seconds kShortestPause = 0.005;
  asio::error_code woken;
  drained_.expires_at(
      context_.clock.at(context_.clock.now() + std::max(over.pause, kShortestPause)));
  co_await drained_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
}

}  // namespace camrig
