#include "service/service.h"

#include <algorithm>

#include "camrig/v1/camrig.pb.h"
#include "service/access/permissions.h"
#include "service/decoded_message.h"
#include "service/reads.h"
#include "service/record_requests.h"
#include "service/replies.h"
#include "service/requests.h"
#include "wire/codec.h"

namespace camrig {
namespace {

void name_rooms(const Session& session, const Rooms& rooms, v1::Description& out) {
  out.set_room(session.room->name());
  for (const std::string& name : rooms.directory().open_rooms()) {
    if (may_see_room(session, name)) {
      out.add_rooms(name);
    }
  }
}

}  // namespace

Result<> Service::start(std::vector<StartingRoom> rooms, Seconds now, const RoomSettings& usual,
                        const SpectatorRules& usual_spectators) {
  rooms_.set_usual(usual, usual_spectators);
  for (StartingRoom& starting : rooms) {
    CAMRIG_TRY(rooms_.open_starting(std::move(starting), now));
  }
  return keep_main_room(now);
}

Result<> Service::keep_main_room(Seconds now) {
  if (!access().is_relay) {
    CAMRIG_TRY(rooms_.join(std::string(kMainRoom), std::nullopt, now));
  }
  return {};
}

void Service::add_bridge(std::unique_ptr<Bridge> bridge, const Bridge::Wake& wake) {
  bridges_.emplace_back(std::move(bridge))->start(*this, wake);
}

ClientId Service::next_client() {
  do {
    ++last_client_;
  } while (last_client_ == 0 || station().commons->thread_of(last_client_) != station().thread ||
           sessions_.contains(last_client_));
  return last_client_;
}

ClientId Service::connect(Link& link, Encoding encoding, const Peer& peer, int failed_hellos) {
  const ClientId id = next_client();
  sessions_.emplace(id, Session{.id = id,
                                .link = link,
                                .encoding = encoding,
                                .peer = peer,
                                .metrics = &metrics_,
                                .failed_hellos = failed_hellos,
                                .udp_allowance = Allowance(limits())});
  return id;
}

void Service::disconnect(ClientId client, Seconds now) {
  const Session& session = sessions_.at(client);
  if (session.room != nullptr) {
    session.room->audiences().unsubscribe(session);
    session.room->gallery().leave(client);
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

Seconds Service::last_active_by_udp(ClientId client, Seconds now) const {
  const Session& session = sessions_.at(client);
  return session.wants_udp_frames && session.udp.path() ? now : session.last_datagram;
}

void Service::notify(ClientId client, const Error& notice) const {
  answer(sessions_.at(client), std::nullopt, Failure(notice));
}

void Service::receive(ClientId client, std::string_view message, Seconds now) {
  receive(client, DecodedMessage(sessions_.at(client).encoding, message, limits().nesting), now);
}

void Service::receive(ClientId client, const DecodedMessage& message, Seconds now) {
  Session& session = sessions_.at(client);
  const v1::ClientMessage& request = message.request;
  if (const Result<>& decoded = message.outcome; !decoded) {
    const RequestId id = message.salvaged_id;
    levels_.lose_part(client, message.lost_part, id.has_value());
    answer(session, id,
           session.room != nullptr ? decoded : Failure(gate_.discreet(decoded.error())));
    return;
  }
  if (request.has_hello() && session.room == nullptr) {
    receive_hello(session, request, now);
    return;
  }
  if (const Result<> permitted = check_permitted(request, session); !permitted) {
    answer(session, id_of(request), permitted);
    return;
  }
  if (is_read(request) && session.room != nullptr) {
    if (!session.link.is_gone()) {
      receive_read(session, request, now);
    }
    return;
  }
  if (request.has_set_level() && session.room != nullptr) {
    receive_level_part(session, request, now);
    return;
  }
  if (request.has_record() && session.room != nullptr) {
    receive_record(session, request);
    return;
  }
  v1::ServerMessage reply;
  const Result<> outcome = handle_request(request, session, rooms_, now, reply);
  answer(session, id_of(request), outcome, std::move(reply));
}

void Service::receive_hello(Session& session, const v1::ClientMessage& message, Seconds now) {
  v1::ServerMessage reply;
  // First, so that a room which the gate finds open cannot close and come to this thread meanwhile.
  const Placement placement = rooms_.directory().place(room_named_in(message.hello()));
  const Result<> admitted = gate_.admit(message.hello(), rooms_.directory(), session);
  if (admitted && *placement != station().thread) {
    session.link.move_to({placement, session.failed_hellos});
    return;
  }
  const Result<> outcome =
      admitted.and_then([&] { return handle_request(message, session, rooms_, now, reply); });
  answer(session, id_of(message), outcome, std::move(reply));
  Gate::note_hello(session, outcome);
  if (const RemoteShow* remote = outcome ? session.room->remote() : nullptr;
      remote != nullptr && !remote->stale_cause().empty()) {
    remote->tell_stream(session);
  }
}

void Service::receive_read(Session& session, const v1::ClientMessage& message, Seconds now) {
  const auto finish = [this, client = session.id,
                       id = id_of(message)](Result<v1::ServerMessage> reply) {
    finish_request(client, id, std::move(reply));
  };
  if (RemoteShow* remote = session.room->remote()) {
    session.is_waiting = true;
    remote->fetch(message, session.dialect.frame, now, finish);
    return;
  }
  v1::ServerMessage reply;
  const Result<> read =
      answer_read(message, session.room->view_for(session), session.dialect.frame, reply);
  finish(read.map([&] { return std::move(reply); }));
}

void Service::finish_request(ClientId client, RequestId id, Result<v1::ServerMessage> reply) {
  const auto found = sessions_.find(client);
  if (found == sessions_.end()) {
    return;
  }
  Session& session = found->second;
  if (!reply) {
    answer(session, id, Failure(reply.error()));
  } else {
    if (reply->has_description()) {
      name_rooms(session, rooms_, *reply->mutable_description());
    }
    answer(session, id, {}, std::move(*reply));
  }
  if (std::exchange(session.is_waiting, false)) {
    session.link.resume();
  }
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
  std::shared_ptr<const Level> old = session.room->world().scenery().level();
  const Result<> applied =
      level.and_then([&](const SetLevel& set) { return session.room->apply(set, client, now); });
  levels_.dispose_of(std::move(old));
  finish_request(client, id, applied.map([] { return v1::ServerMessage(); }));
}

void Service::receive_record(Session& session, const v1::ClientMessage& message) {
  const RequestId id = id_of(message);
  const auto finish = [this, client = session.id, id](const Result<v1::ServerMessage>& reply) {
    finish_request(client, id, reply);
  };
  const Result<> asked = request_recording(message.record(), *session.room, finish);
  session.is_waiting = asked.has_value();
  if (!asked) {
    answer(session, id, asked);
  }
}

void Service::post_usage() {
  rooms_.post_own_cameras();
  levels_.post_bytes();
}

void Service::advance(Seconds now) {
  for (std::shared_ptr<const Level>& level : rooms_.advance(now, outlets())) {
    levels_.dispose_of(std::move(level));
  }
  for (const std::unique_ptr<Bridge>& bridge : bridges_) {
    bridge->advance(now);
  }
  levels_.expire(now);
}

}  // namespace camrig
