// The part of `Connection` that takes and gives back its place on the server.
#include <asio/dispatch.hpp>
#include <spdlog/spdlog.h>

#include "net/connection.h"
#include "service/decoded_message.h"

namespace camrig {
namespace {

// Enough for TLS, a WebSocket and a hello from the other side of the world.
constexpr Seconds kSecondsToShowToken = 3;
constexpr std::size_t kLongestCrewHello = 4 * limits::kKiB;

bool is_crews_hello(const Inbound& message, const Service& service) {
  const auto& tokens = service.access().tokens;
  if (!tokens || message.bytes.size() > kLongestCrewHello) {
    return false;
  }
  const DecodedMessage decoded(message.encoding, message.bytes, service.limits().nesting);
  const Token* token =
      decoded.outcome ? find_token(*tokens, decoded.request.hello().token()) : nullptr;
  return token != nullptr && token->role != Role::Spectator;
}

}  // namespace

void Connection::take_ticket() {
  ticket_ = context_.premises.admission.admit(peer_, [this] {
    const auto self = shared_from_this();
    turn_away();
    close_now();
  });
}

void Connection::return_ticket() {
  Premises& premises = context_.premises;
  asio::dispatch(premises.threads.front()->io,
                 [&premises, ticket = ticket_] { premises.admission.release(ticket); });
}

Seconds Connection::time_for_hello() const {
  return ticket_.refusal ? std::min(kSecondsToShowToken, limits().hello_time) : limits().hello_time;
}

bool Connection::find_place(const Inbound& first) {
  if (is_crews_hello(first, context_.service)) {
    context_.premises.admission.admit_as_crew(ticket_);
  }
  turn_away();
  return !ticket_.refusal;
}

void Connection::turn_away() {
  if (ticket_.refusal && !closing_) {
    spdlog::warn("refusing the connection from {}: {}", peer_text(), ticket_.refusal->message);
    refuse(*ticket_.refusal);
  }
}

}  // namespace camrig
