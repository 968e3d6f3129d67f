#include "fuzz/memory_server.h"

#include <algorithm>
#include <sstream>

#include <google/protobuf/util/json_util.h>

#include "fuzz/checks.h"
#include "replay/log_transcript.h"
#include "replay/verify.h"

namespace camrig::fuzz {
namespace {

v1::ServerMessage read_sent(Encoding encoding, std::string_view bytes) {
  v1::ServerMessage message;
  const bool read =
      encoding == Encoding::Binary
          ? message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))
          : google::protobuf::util::JsonStringToMessage(std::string(bytes), &message).ok() &&
                bytes.find('\n') == std::string_view::npos;
  require(read, "a client can read what the server sends", bytes);
  // The catalogue is large, and never changes.
  if (message.has_description()) {
    message.mutable_description()->clear_rigs();
  }
  check_finite(message);
  if (message.has_error()) {
    check_words(message.error().message());
  } else {
    note_outcome(std::string(message.body_case(), 'b'));
  }
  return message;
}

class MemoryJournal final : public Journal {
 public:
  MemoryJournal(std::string& log, const std::string& room, const RoomSettings& settings)
      : transcript_(
            [&log](std::string_view bytes) {
              log += bytes;
              return Result<>();
            },
            room, settings, 0) {}

  ~MemoryJournal() override { must(transcript_.finish()); }

  void applied(const Command& command) override { transcript_.applied(command); }

  void stepped(const Room& room) override {
    must(transcript_.stepped(room));
    for (const RecordReply& reply : std::exchange(replies_, {})) {
      reply(RecordingStatus{.active = true});
    }
  }

  void request(const RecordRequest& /*request*/, RecordReply reply) override {
    replies_.push_back(std::move(reply));
  }

 private:
  LogTranscript transcript_;
  std::vector<RecordReply> replies_;
};

}  // namespace

void CheckedLink::send_reply(std::string_view message) {
  const v1::ServerMessage reply = read_sent(encoding, message);
  reply_ids.push_back(reply.has_id() ? std::optional(reply.id()) : std::nullopt);
  if (reply.has_welcome()) {
    udp_key = reply.welcome().udp_key();
  }
}

void CheckedLink::send_frame(const std::shared_ptr<const std::string>& message) {
  const Tick tick = read_sent(encoding, *message).frame().tick();
  require(std::exchange(last_tick_, tick) < tick, "the ticks of frames rise");
}

void CheckedLink::close(const Error& error) {
  check_words(error.message);
  is_closed = true;
}

void CheckedUdp::send(const UdpPath& path, std::string_view datagram) {
  require(datagram.size() <= limits::kDatagramBytes, "a datagram is within its limit");
  const v1::ServerMessage message = read_sent(Encoding::Binary, datagram);
  bytes_sent[path.port] += datagram.size();
  if (message.has_challenge()) {
    nonces[path.port] = message.challenge().nonce();
  }
}

MemoryServer::MemoryServer(StartingRoom main, bool records) {
  const JournalFactory make_journal = [this](const std::string& room,
                                             const RoomSettings& settings) {
    return std::make_unique<MemoryJournal>(logs_.emplace_back(), room, settings);
  };
  service_.emplace(records ? make_journal : nullptr, udp_,
                   [this](const std::function<void()>& work, std::function<void(Seconds)> then) {
                     work();
                     pending_.push_back(std::move(then));
                   });
  Tokens tokens;
  for (const Role role : {Role::Spectator, Role::Feeder}) {
    tokens.push_back({std::string(name_of(role)), token_digest(secret_of(role)), role});
  }
  service_->set_access({.tokens = std::move(tokens), .anonymous = Role::Operator});
  const RoomSettings usual = main.settings;
  must(service_->start({std::move(main)}, now_, usual));
}

CheckedLink& MemoryServer::connect(Encoding encoding) {
  CheckedLink& link = links_.emplace_back(encoding);
  link.id = service_->connect(link, encoding, {});
  return link;
}

void MemoryServer::disconnect(CheckedLink& link) {
  link.is_closed = true;
  service_->disconnect(link.id, now_);
  finish_background();
}

void MemoryServer::request(CheckedLink& link, std::string_view message) {
  link.reply_ids.clear();
  service_->receive(link.id, message, now_);
  finish_background();
  for (int waits = 0; service_->is_waiting(link.id); ++waits) {
    require(waits < 10, "a client is not kept waiting", message);
    pass(0.2);
  }
  v1::ClientMessage asked;
  if (!decode(link.encoding, message, asked)) {
    require(!link.reply_ids.empty() || link.is_closed, "what cannot be read is refused", message);
  } else if (asked.has_id()) {
    require(std::ranges::count(link.reply_ids, asked.id()) == 1 || link.is_closed,
            "a request with an id gets one reply", message);
  }
}

void MemoryServer::request_json(CheckedLink& link, std::string_view json) {
  request(link, encode_request(link.encoding, request_of(json)));
}

void MemoryServer::datagram(std::uint16_t port, std::string_view bytes) {
  service_->receive_datagram({.port = port}, bytes, now_);
}

void MemoryServer::pass(Seconds seconds) {
  now_ += seconds;
  service_->advance(now_);
  finish_background();
}

// A log has only what was accepted, so this also shows that no refusal changed a room.
void MemoryServer::finish() {
  finish_background();
  service_.reset();
  for (const std::string& log : logs_) {
    const Result<Verified> verified = verify_log(std::make_unique<std::istringstream>(log));
    const bool never_ticked =
        !verified && verified.error().message.starts_with("not a replay log: it is an MCAP");
    require(verified || never_ticked, "a log verifies", verified ? "" : verified.error().message);
  }
}

void MemoryServer::finish_background() {
  while (!pending_.empty()) {
    const std::function<void(Seconds)> then = std::move(pending_.front());
    pending_.pop_front();
    then(now_);
  }
}

std::string secret_of(Role role) {
  return fmt::format("secret-of-a-{}", name_of(role));
}

std::string encode_request(Encoding encoding, const v1::ClientMessage& message) {
  if (encoding == Encoding::Binary) {
    return message.SerializeAsString();
  }
  std::string json;
  // What cannot be written whole is still an input.
  std::ignore = google::protobuf::util::MessageToJsonString(message, &json);
  return json;
}

v1::ClientMessage request_of(std::string_view json) {
  v1::ClientMessage message;
  must(decode(Encoding::Json, json, message));
  return message;
}

}  // namespace camrig::fuzz
