#include "service/service.h"

#include <algorithm>

#include "camrig/v1/camrig.pb.h"
#include "service/requests.h"
#include "wire/codec.h"

namespace camrig {
namespace {

using RequestId = std::optional<std::uint32_t>;

RequestId id_of(const v1::ClientMessage& message) {
  return message.has_id() ? RequestId(message.id()) : std::nullopt;
}

std::string with_id(v1::ServerMessage reply, RequestId id, Encoding encoding) {
  if (id) {
    reply.set_id(*id);
  }
  return encode(encoding, reply);
}

// Success is silent unless the message had an id, or has an answer of its own.
void answer(const Session& session, RequestId id, const Result<>& outcome,
            v1::ServerMessage reply = {}) {
  if (!outcome) {
    reply = error_message(outcome.error());
  } else if (reply.body_case() == v1::ServerMessage::BODY_NOT_SET) {
    if (!id) {
      return;
    }
    reply.mutable_ok();
  }
  session.link.send_reply(with_id(std::move(reply), id, session.encoding));
}

// These change nothing, and their answers can be long.
bool only_reads(const v1::ClientMessage& message) {
  return message.has_describe() || message.has_get_level();
}

// Datagrams keep coming when the client has stopped reading, so their answers must not pile up.
void answer_datagram(const Session& session, RequestId id, const Result<>& outcome) {
  if (!session.link.is_backed_up()) {
    answer(session, id, outcome);
  }
}

}  // namespace

Result<> Service::start(std::vector<StartingRoom> rooms, Seconds now) {
  for (StartingRoom& starting : rooms) {
    const Result<LiveRoom*> room = rooms_.join(starting.name, starting.settings.tick_rate, now);
    CAMRIG_TRY(room);
    (*room)->run_each_tick(std::move(starting.script));
    for (Action& action : starting.actions) {
      CAMRIG_TRY((*room)->apply(std::move(action), 0, now));
    }
  }
  CAMRIG_TRY(rooms_.join(std::string(kMainRoom), std::nullopt, now));
  return {};
}

ClientId Service::connect(Link& link, Encoding encoding) {
  ++last_client_;
  while (last_client_ == 0 || sessions_.contains(last_client_)) {
    ++last_client_;
  }
  sessions_.emplace(last_client_, Session{.id = last_client_, .link = link, .encoding = encoding});
  return last_client_;
}

void Service::disconnect(ClientId client, Seconds now) {
  const Session& session = sessions_.at(client);
  if (session.room != nullptr) {
    session.room->audiences().unsubscribe(session);
    if (session.has_driven) {
      // Leaving is never refused.
      static_cast<void>(session.room->apply(ClientLeft(), client, now));
    }
    rooms_.leave(*session.room);
  }
  levels_.forget(client);
  sessions_.erase(client);
}

bool Service::has_said_hello(ClientId client) const {
  return sessions_.at(client).room != nullptr;
}

void Service::receive(ClientId client, std::string_view message, Seconds now) {
  Session& session = sessions_.at(client);
  v1::ClientMessage request;
  if (const Result<> decoded = decode(session.encoding, message, request); !decoded) {
    const RequestId id = salvage_id(session.encoding, message);
    levels_.lose_part(client, salvage_level_part(session.encoding, message), id.has_value());
    answer(session, id, decoded);
    return;
  }
  if (session.link.is_gone() && only_reads(request)) {
    return;
  }
  if (request.has_set_level() && session.room != nullptr) {
    receive_level_part(session, request, now);
    return;
  }
  v1::ServerMessage reply;
  const Result<> outcome = handle_request(request, session, rooms_, now, reply);
  answer(session, id_of(request), outcome, std::move(reply));
}

void Service::receive_level_part(Session& session, const v1::ClientMessage& message, Seconds now) {
  const RequestId id = id_of(message);
  const Result<> taken = levels_.add_part(session, message.set_level(), id.has_value(), now);
  if (!taken || message.set_level().more()) {
    answer(session, id, taken);
    return;
  }
  session.is_waiting = true;
  levels_.build(session.id, [this, client = session.id, id](Result<SetLevel> level, Seconds then) {
    finish_level(client, id, std::move(level), then);
  });
}

void Service::finish_level(ClientId client, RequestId id, Result<SetLevel> level, Seconds now) {
  const auto found = sessions_.find(client);
  if (found == sessions_.end()) {
    return;
  }
  Session& session = found->second;
  std::shared_ptr<const Level> old = session.room->room().scenery().level();
  const Result<> applied =
      level.and_then([&](const SetLevel& set) { return session.room->apply(set, client, now); });
  levels_.dispose_of(std::move(old));
  session.is_waiting = false;
  answer(session, id, applied);
  session.link.resume();
}

void Service::advance(Seconds now) {
  rooms_.advance(now, udp_);
  levels_.expire(now);
}

void Service::receive_datagram(const UdpPath& path, std::string_view bytes, Seconds now) {
  v1::Datagram datagram;
  if (!datagram.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return;
  }
  const auto found = sessions_.find(datagram.client());
  if (found == sessions_.end() || found->second.room == nullptr ||
      !found->second.udp.admit(datagram)) {
    return;
  }
  Session& session = found->second;
  v1::ClientMessage message;
  const Result<> decoded =
      bytes.size() > limits::kDatagramBytes
          ? fail(ErrorCode::ResourceExhausted, "the datagram is {} bytes long; the limit is {}",
                 bytes.size(), limits::kDatagramBytes)
          : decode(Encoding::Binary, datagram.message(), message);
  if (!decoded) {
    answer_datagram(session, salvage_id(Encoding::Binary, datagram.message()), decoded);
    return;
  }
  handle_datagram(session, path, message, now);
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
  Result<> outcome;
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
