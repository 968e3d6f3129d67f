#include "sim/faults/client.h"

#include <google/protobuf/util/json_util.h>

#include "wire/codec.h"
#include "wire/datagram.h"

namespace camrig::faults {
namespace {

namespace json = google::protobuf::util;

constexpr Seconds kFeedPeriod = 0.05;

}  // namespace

Client::Client(Run& run, const Story& story, Tally& tally, Host& host, std::optional<Role> role)
    : run_(&run),
      story_(&story),
      tally_(&tally),
      host_(&host),
      role_(role),
      encoding_(run.chance(0.05) ? Encoding::Json : Encoding::Binary),
      uses_udp_(run.chance(0.5)),
      route_(run),
      audience_(story, role.value_or(Role::Spectator), tally),
      mailbox_(host.open_mailbox(route_)) {}

void Client::step() {
  route_.step();
  stall_.step(*run_);
  if (!call_) {
    dial();
    return;
  }
  if (!stall_) {
    read(*call_);
    read_datagrams(*call_);
  }
  if (run_->fault_about_every(30)) {
    mailbox_ = host_->open_mailbox(route_);  // As when a NAT forgets.
  }
  if (call_->wire->down.has_ended() || run_->fault_about_every(25)) {
    call_->wire->up.close();
    call_.reset();
    dial_at_ = run_->now + run_->between(0, 0.5);
    return;
  }
  act(*call_);
}

void Client::dial() {
  const auto wire =
      run_->now < dial_at_ || route_.is_cut() ? nullptr : host_->accept(route_, encoding_, role_);
  if (!wire) {
    return;
  }
  // A new socket, as a real client takes. The last session may go on sending to the old one.
  mailbox_ = host_->open_mailbox(route_);
  Call& call = call_.emplace(wire, MessageSplitter(encoding_));
  ask(call, {fmt::format(R"("hello":{{"version":1,"token":"{}"}})",
                         role_ ? token_of(*role_) : "a-guess-at-a-secret-0"),
             Right::Granted});
  subscribe(call);
}

void Client::read(Call& call) {
  for (std::string bytes; !(bytes = call.wire->down.read()).empty();) {
    call.splitter.push(bytes);
    while (const std::optional<std::string_view> message = call.splitter.next().value()) {
      hear(call, *message);
    }
  }
}

void Client::hear(Call& call, std::string_view bytes) {
  v1::ServerMessage message;
  require(encoding_ == Encoding::Json
              ? json::JsonStringToMessage(std::string(bytes), &message).ok()
              : message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())),
          "a message cannot be read");
  require(role_ || message.has_error(), "an impostor was told {}", message.ShortDebugString());
  audience_.check_for_spoilers(bytes, message, run_->now);
  if (message.has_frame()) {
    audience_.see(message.frame(), run_->now);
  } else if (message.has_welcome()) {
    call.welcome = message.welcome();
  }
  if (message.has_id()) {
    check_reply(call, message);
  }
}

void Client::check_reply(Call& call, const v1::ServerMessage& reply) {
  if (call.asked_by_udp.erase(reply.id()) > 0) {
    return;
  }
  require(!call.asked.empty() && call.asked.front().id == reply.id(),
          "a reply to {} came out of turn, or twice", reply.id());
  const Asked asked = call.asked.front();
  call.asked.pop_front();
  const bool is_denied = reply.error().code() == v1::Error::PERMISSION_DENIED;
  if (role_ && asked.right != Right::Depends) {
    require(is_denied == (asked.right == Right::Denied), "role {} sent {} and got {}",
            static_cast<int>(*role_), asked.body, reply.ShortDebugString());
  }
  ++(*tally_)[is_denied ? "requests denied" : "requests answered"];
}

void Client::read_datagrams(Call& call) {
  while (const std::optional<Packet> packet = mailbox_->packets.receive(run_->now)) {
    v1::ServerMessage message;
    require(
        packet->bytes.size() <= limits::kDatagramBytes && message.ParseFromString(packet->bytes),
        "a datagram is too long, or cannot be read");
    audience_.check_for_spoilers(packet->bytes, message, packet->sent);
    if (message.has_frame()) {
      audience_.see_datagram(message.frame(), packet->sent, run_->now);
    } else if (message.has_challenge() && message.challenge().nonce() != call.nonce) {
      call.nonce = message.challenge().nonce();
      call.attach_at = run_->now;
    }
  }
}

void Client::act(Call& call) {
  if (uses_udp_ && call.welcome && run_->now >= call.attach_at) {
    v1::ClientMessage attach;
    attach.mutable_attach()->set_nonce(call.nonce);
    send_datagram(call, attach);
    call.attach_at = run_->now + 0.5;
  }
  if (role_ == Role::Feeder && call.welcome && run_->now >= feed_at_) {
    feed(call);
  }
  if (run_->stormy) {
    if (run_->about_every(0.5)) {
      ask(call, draw_request(*run_, *story_, role_.value_or(Role::Spectator)));
    } else if (run_->about_every(8)) {
      subscribe(call);
    }
  } else if (role_ == Role::Operator && run_->now > Story::kStormSeconds + 3 &&
             !std::exchange(call.has_tidied, true)) {
    ask(call, {R"("setPlayhead":{"camera":"tv","live":true})", Right::Granted});
  } else if (run_->about_every(2)) {
    // The spoilers that this may bring are judged best now, with no latency to hide them.
    ask(call, role_ == Role::Feeder
                  ? Request{fmt::format(R"("event":{{"kind":"{}"}})", stamp(run_->now))}
                  : Request{run_->chance(0.5) ? R"("describe":{"skipCatalogue":true})"
                                              : R"("getTimeline":{})"});
  }
}

void Client::subscribe(Call& call) {
  ask(call,
      {fmt::format(R"("subscribe":{{{},"targets":{},"udp":{},"poseRate":{},"batchTime":{}}})",
                   run_->chance(0.3) ? R"("all":true)" : R"("cameras":["tv"])", run_->chance(0.3),
                   uses_udp_, run_->chance(0.2) ? 20 : 0, run_->chance(0.3) ? 0.1 : 0),
       Right::Granted});
  if (role_ == Role::Spectator && run_->chance(0.3)) {
    ask(call, {R"("subscribe":{"cameras":["tv","live"]})", Right::Denied});
  }
}

void Client::feed(Call& call) {
  feed_at_ = run_->now + kFeedPeriod;
  v1::ClientMessage message;
  message.mutable_targets()->set_time(Story::kSourceEpoch + run_->now);
  v1::TargetUpdate& hero = *message.mutable_targets()->add_updates();
  hero.set_name("hero");
  for (const double coordinate : {Story::kHeroSpeed * run_->now, 0.0, 0.0}) {
    hero.add_position(coordinate);
  }
  if (!uses_udp_) {
    send(call, message);
    return;
  }
  if (run_->chance(0.2)) {
    message.set_id(++last_id_);
    call.asked_by_udp.insert(last_id_);
  }
  send_datagram(call, message);
}

void Client::ask(Call& call, const Request& request) {
  const std::string text = fmt::format(R"({{"id":{},{}}})", ++last_id_, request.body);
  v1::ClientMessage message;
  require(decode(Encoding::Json, text, message).has_value(), "{} is no request", text);
  call.asked.push_back({last_id_, request.right, run_->now, request.body});
  ++(*tally_)[fmt::format("sent {}", static_cast<int>(message.body_case()))];
  send(call, message);
}

void Client::send(Call& call, const v1::ClientMessage& message) const {
  std::string bytes;
  if (encoding_ == Encoding::Json) {
    require(json::MessageToJsonString(message, &bytes).ok(), "a request has no JSON");
  } else {
    bytes = message.SerializeAsString();
  }
  std::string framed;
  append_framed(encoding_, bytes, framed);
  call.wire->up.write_all(framed);
}

void Client::send_datagram(Call& call, const v1::ClientMessage& message) {
  const v1::Welcome& welcome = call.welcome.value();  // NOLINT(*-optional-access)
  host_->post(*mailbox_, seal_datagram(welcome.udp_key(), welcome.client(), ++call.datagrams,
                                       message.SerializeAsString()));
}

void Client::check_settled() const {
  if (!role_) {
    return;
  }
  require(call_.has_value(), "a client is not connected");
  const std::deque<Asked>& asked = call_.value().asked;  // NOLINT(*-optional-access)
  if (!asked.empty()) {
    require(run_->now - asked.front().at < 1, "{} got no reply", asked.front().body);
  }
  audience_.check_settled(run_->now);
}

}  // namespace camrig::faults
