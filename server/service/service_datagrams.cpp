// The part of `Service` that takes datagrams.
#include "service/access/permissions.h"
#include "service/replies.h"
#include "service/requests.h"
#include "service/service.h"
#include "wire/codec.h"
#include "wire/salvage.h"

namespace camrig {
namespace {

std::string with_id(v1::ServerMessage reply, RequestId id, Encoding encoding) {
  if (id) {
    reply.set_id(*id);
  }
  return encode(encoding, reply);
}

// Datagrams keep coming when the client has stopped reading, so their answers must not pile up.
void answer_datagram(const Session& session, RequestId id, const Result<>& outcome) {
  if (!session.link.is_backed_up()) {
    answer(session, id, outcome);
  } else if (!outcome) {
    session.metrics->count_refusal(outcome.error());
  }
}

}  // namespace

void Service::receive_datagram(const UdpPath& path, std::string_view bytes, Seconds now) {
  v1::Datagram datagram;
  if (!datagram.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    ++metrics_.datagrams_unproven;
    return;
  }
  const auto found = sessions_.find(datagram.client());
  if (found == sessions_.end() || found->second.room == nullptr || found->second.is_dismissed ||
      !found->second.udp.admit(datagram)) {
    ++metrics_.datagrams_unproven;
    return;
  }
  Session& session = found->second;
  session.last_datagram = now;
  if (!is_within_rates(session, bytes.size(), now)) {
    return;
  }
  v1::ClientMessage message;
  const Result<> decoded =
      bytes.size() > limits::kDatagramBytes
          ? over_limit("datagram_bytes", "the datagram is {} bytes long; the limit is {}",
                       bytes.size(), limits::kDatagramBytes)
          : decode(Encoding::Binary, datagram.message(), message,
                   static_cast<int>(limits().nesting));
  if (!decoded) {
    answer_datagram(session, salvage_id(Encoding::Binary, datagram.message()), decoded);
    return;
  }
  handle_datagram(session, path, message, now);
}

// Only datagrams with a good tag come here, so nobody can use up another's rates.
bool Service::is_within_rates(Session& session, std::size_t bytes, Seconds now) {
  Allowance& allowance = session.udp_allowance;
  allowance.set_role(session.role);
  const std::optional<Overdraft> over = allowance.overdraft(now);
  if (!over) {
    allowance.take_message(now);
    allowance.take_bytes(bytes, now);
    return true;
  }
  ++session.datagrams_dropped;
  ++session.metrics->datagrams_over_rate;
  if (allowance.is_time_to_tell(now)) {
    answer_datagram(session, std::nullopt,
                    over_limit(over->limit, "datagrams over {} {} are dropped: {} so far",
                               over->rate, over->unit, session.datagrams_dropped));
  }
  return false;
}

void Service::handle_datagram(Session& session, const UdpPath& path,
                              const v1::ClientMessage& message, Seconds now) {
  const RequestId id = id_of(message);
  const bool answered_by_udp = message.has_attach() || message.has_ping();
  session.udp.try_attach(path, message.attach().nonce());
  if (session.udp.path() != path) {
    // Until an address is proven, it gets nothing but this.
    v1::ServerMessage challenge;
    challenge.mutable_challenge()->set_nonce(session.udp.nonce_for(path));
    udp_.send(path, with_id(challenge, answered_by_udp ? id : std::nullopt, Encoding::Binary));
    if (answered_by_udp) {
      return;
    }
  }

  v1::ServerMessage reply;
  Result<> outcome = check_permitted(message, session);
  if (!outcome) {
    answer_datagram(session, id, outcome);
    return;
  }
  if (message.has_attach()) {
    reply.mutable_attached();
  } else if (message.has_targets() || message.has_input() || message.has_ping()) {
    outcome = handle_request(message, session, rooms_, now, reply);
  } else {
    outcome = fail(ErrorCode::FailedPrecondition,
                   "only targets, input, ping and attach may be sent by UDP");
  }
  if (outcome && answered_by_udp) {
    udp_.send(path, with_id(std::move(reply), id, Encoding::Binary));
  } else {
    answer_datagram(session, id, outcome);
  }
}

}  // namespace camrig
