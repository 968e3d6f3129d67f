// Requests, given to a real service whose rooms tick between them.
#include <array>
#include <set>

#include "fuzz/checks.h"
#include "fuzz/logs.h"
#include "fuzz/memory_server.h"
#include "fuzz/messages.h"
#include "fuzz/records.h"
#include "fuzz/stage.h"
#include "fuzz/values.h"
#include "wire/big_endian.h"
#include "wire/datagram.h"

namespace camrig::fuzz {
namespace {

// The bits of a record's tag.
constexpr unsigned kPauseBits = 0x07;    // An index into `kPauses`.
constexpr unsigned kSenderShift = 3;     // Two bits: a `Sender`, or for a datagram a `Seal`.
constexpr unsigned kReconnect = 0x60;    // With both, the client first loses its connection.
constexpr unsigned kOtherPort = 0x20;    // Of a datagram.
constexpr unsigned kEchoNonce = 0x40;    // In an `Attach`.
constexpr unsigned kOwnSequence = 0x80;  // The record starts with a datagram's sequence number.

// After a record. The long ones are stalls.
constexpr std::array<Seconds, 8> kPauses{0.2, 0.2, 0, 0, 0.05, 0.4, 3, 100};
constexpr std::uint8_t kTwoTicks = 5;

StartingRoom live_stage() {
  return {.name = std::string(kMainRoom),
          .settings = stage().settings,
          .actions = stage().actions,
          .spectators = stage().spectators};
}

StartingRoom played_stage() {
  static const std::string kLog = compose_log(record_stage(camera_of_each_rig().front()));
  return {.name = std::string(kMainRoom),
          .settings = stage().settings,
          .show = must(show_of(kLog)),
          .spectators = stage().spectators};
}

// Logging doubles the time, so only some inputs have it.
bool is_recorded(std::string_view input) {
  return input.size() % 4 == 0;
}

enum class Sender : std::uint8_t { Operator, Feeder, Spectator, Stranger };

// The feeder has a frame and a clock of its own, and the stranger has not said hello.
CheckedLink& join(MemoryServer& server, Encoding encoding, Sender sender) {
  CheckedLink& link = server.connect(encoding);
  if (sender == Sender::Stranger) {
    return link;
  }
  v1::ClientMessage message = request_of(R"({"hello":{"version":1}})");
  v1::Hello& hello = *message.mutable_hello();
  if (sender == Sender::Feeder) {
    hello.set_token(secret_of(Role::Feeder));
    hello.set_frame("unreal");
    hello.set_clock("own");
  } else if (sender == Sender::Spectator) {
    hello.set_token(secret_of(Role::Spectator));
  }
  server.request(link, encode_request(encoding, message));
  require(!link.udp_key.empty(), "a sound hello is welcome");
  if (sender != Sender::Feeder) {
    server.request_json(link, R"({"subscribe":{"all":true,"targets":true}})");
  }
  return link;
}

void run_requests(std::string_view input, Encoding encoding, StartingRoom room) {
  MemoryServer server(std::move(room), is_recorded(input));
  std::array<CheckedLink*, 4> links{&join(server, encoding, Sender::Operator)};
  server.pass(0);
  for (const Record& record : records_of(input)) {
    const std::size_t client = (record.tag >> kSenderShift) % links.size();
    CheckedLink*& link = links.at(client);
    if (link != nullptr && (link->is_closed || (record.tag & kReconnect) == kReconnect)) {
      server.disconnect(*std::exchange(link, nullptr));
    }
    link = link != nullptr ? link : &join(server, encoding, static_cast<Sender>(client));
    server.request(*link, record.bytes);
    server.pass(kPauses.at(record.tag & kPauseBits));
  }
  server.pass(kPauses[0]);
  server.finish();
}

enum class Seal : std::uint8_t { Valid, Replayed, Forged, None };

// A client that sends datagrams, some of which the server must ignore.
class DatagramClient {
 public:
  explicit DatagramClient(MemoryServer& server)
      : server_(&server), link_(&join(server, Encoding::Binary, Sender::Operator)) {
    server.request_json(*link_, R"({"subscribe":{"all":true,"targets":true,"udp":true}})");
  }

  void send(const Record& record) {
    const auto seal = static_cast<Seal>((record.tag >> kSenderShift) % 4);
    const std::uint16_t port = (record.tag & kOtherPort) != 0 ? 2 : 1;
    const std::string datagram = datagram_of(record, seal, port);
    const auto sent_before = server_->udp().bytes_sent;
    link_->reply_ids.clear();
    server_->datagram(port, datagram);
    bytes_from_[port] += datagram.size();
    require(seal == Seal::Valid ||
                (link_->reply_ids.empty() && server_->udp().bytes_sent == sent_before),
            "a forged or replayed datagram gets no answer");
  }

  void check_no_amplification() {
    for (const auto& [port, bytes] : server_->udp().bytes_sent) {
      require(proven_.contains(port) || bytes <= bytes_from_[port],
              "an address that is not proven gets no more bytes than it sent");
    }
  }

 private:
  std::string datagram_of(const Record& record, Seal seal, std::uint16_t port) {
    if (seal == Seal::None || seal == Seal::Replayed) {
      return seal == Seal::None ? record.bytes : last_valid_;
    }
    std::string message = record.bytes;
    if ((record.tag & kOwnSequence) != 0 && message.size() >= sizeof sequence_) {
      sequence_ = read_big_endian<std::uint64_t>(message) - 1;
      message.erase(0, sizeof sequence_);
    }
    if (seal == Seal::Forged) {
      return seal_datagram(std::string(kUdpKeyBytes, 'k'), link_->id, ++sequence_, message);
    }
    const auto& nonces = server_->udp().nonces;
    if ((record.tag & kEchoNonce) != 0 && nonces.contains(port)) {
      v1::ClientMessage attach;
      attach.mutable_attach()->set_nonce(nonces.at(port));
      message += attach.SerializeAsString();
      proven_.insert(port);
    }
    return last_valid_ = seal_datagram(link_->udp_key, link_->id, ++sequence_, message);
  }

  MemoryServer* server_;
  CheckedLink* link_;
  std::uint64_t sequence_ = 0;
  std::string last_valid_;
  std::map<std::uint16_t, std::size_t> bytes_from_;
  std::set<std::uint16_t> proven_;
};

void run_datagrams(std::string_view input) {
  MemoryServer server(live_stage(), is_recorded(input));
  DatagramClient client(server);
  for (const Record& record : records_of(input)) {
    client.send(record);
    server.pass(kPauses.at(record.tag & kPauseBits));
    client.check_no_amplification();
  }
  server.finish();
}

const google::protobuf::OneofDescriptor& bodies() {
  return *v1::ClientMessage::descriptor()->FindOneofByName("body");
}

// Of the first `kinds` of request, unless the record already holds one.
void mutate_request(Record& record, Encoding encoding, int kinds, Random& random) {
  v1::ClientMessage message;
  if (!record.bytes.empty() && decode(encoding, record.bytes, message)) {
    mutate_message(message, random);
  } else if (record.bytes.empty() || random.one_in(2)) {
    message.Clear();
    fill_field(message, bodies().field(random.index(kinds))->number(), random);
    message.set_id(1);
  } else {
    mutate_bytes(record.bytes);
    return;
  }
  record.bytes = encode_request(encoding, message);
}

Records requests_of(Encoding encoding, std::initializer_list<std::string_view> requests) {
  Records records;
  for (const std::string_view json : requests) {
    records.push_back({.bytes = encode_request(encoding, request_of(json))});
  }
  return records;
}

constexpr std::string_view kSomeTargets =
    R"({"targets":{"time":1,"updates":[{"name":"hero","position":[2,0,-3],"orientation":[0,0,0,1]}]}})";
constexpr std::string_view kSomeInput =
    R"({"input":{"camera":"cam","sequence":1,"look":[10,5],"zoom":1,"pan":[0,1],"move":[0,0,1]}})";
constexpr std::string_view kSomeEvent =
    R"({"event":{"kind":"kill","subject":"hero","other":"rival","impulse":1}})";

Strings request_seeds(Encoding encoding) {
  Strings seeds;
  for (const SetCamera& camera : camera_of_each_rig()) {
    Records records = requests_of(encoding, {kSomeTargets, kSomeInput, kSomeEvent});
    records.insert(records.begin(), {.bytes = encode_request(encoding, to_message(camera))});
    records.back().tag = kTwoTicks;
    records.push_back(records[1]);
    seeds.push_back(input_of(records));
  }
  seeds.push_back(input_of(requests_of(
      encoding, {R"({"setLevel":{"mesh":{"vertices":[0,0,0,9,0,0,0,9,0],"triangles":[0,1,2]}}})",
                 R"({"id":1,"getLevel":{}})",
                 R"({"setObstacle":{"obstacle":{"name":"b","shape":"BOX","size":[1,2,3]}}})",
                 R"({"setPlayhead":{"camera":"tv","back":0.3,"speed":0.5,"duration":1}})",
                 R"({"id":2,"describe":{"skipCatalogue":true}})", R"({"getTimeline":{}})"})));
  Random random(1);
  for (int at = 0; at < bodies().field_count(); ++at) {
    v1::ClientMessage message;
    fill_field(message, bodies().field(at)->number(), random);
    Records from_each;
    for (std::uint8_t sender = 0; sender < 4; ++sender) {
      from_each.push_back(
          {static_cast<std::uint8_t>(sender << kSenderShift), encode_request(encoding, message)});
    }
    seeds.push_back(input_of(from_each));
  }
  return seeds;
}

Strings datagram_seeds() {
  Records records = requests_of(
      Encoding::Binary, {R"({"attach":{}})", R"({"id":1})", R"({"id":2,"ping":{}})", kSomeTargets,
                         R"({"input":{"camera":"tv","sequence":1,"look":[10,5]}})",
                         R"({"input":{"target":"player","sequence":1,"move":[0,0,1]}})"});
  records[1].tag = kEchoNonce;
  Strings seeds{input_of(records)};
  for (const Seal seal : {Seal::Replayed, Seal::Forged, Seal::None}) {
    const auto tag = static_cast<std::uint8_t>(static_cast<unsigned>(seal) << kSenderShift);
    seeds.push_back(input_of({records[2], {tag, seal_datagram("key", 1, 9, records[2].bytes)}}));
  }
  seeds.push_back(input_of({{kOwnSequence, std::string(7, '\0') + "\xff" + records[2].bytes},
                            {kOwnSequence, std::string(7, '\0') + "\x0f" + records[3].bytes},
                            {.bytes = std::string(limits::kDatagramBytes, 'x')}}));
  return seeds;
}

Strings json_words() {
  Strings words = words_of(R"(null true false [] {} "" 1e999 -0 "NaN" "Infinity" \u0000 \ud800 ')");
  for (const Strings& more : {request_words(), catalogue_words()}) {
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

auto request_mutator(Encoding encoding, int kinds) {
  return [=](std::string& input, Random& outer) {
    mutate_records(input, outer, [=](Record& record, Random& random) {
      mutate_request(record, encoding, kinds, random);
    });
  };
}

Target request_target(std::string_view name, Encoding encoding, StartingRoom (*room)()) {
  return {.name = name,
          .run = [=](std::string_view input) { run_requests(input, encoding, room()); },
          .seeds = [=] { return request_seeds(encoding); },
          .words = encoding == Encoding::Json ? json_words : catalogue_words,
          .mutate = request_mutator(encoding, bodies().field_count())};
}

}  // namespace

std::vector<Target> request_targets() {
  // The schema starts with the requests that may go by UDP. The next is one that may not.
  constexpr int kDatagramKinds = 5;
  return {request_target("json", Encoding::Json, live_stage),
          request_target("binary", Encoding::Binary, live_stage),
          request_target("playback", Encoding::Binary, played_stage),
          {.name = "datagram",
           .run = run_datagrams,
           .seeds = datagram_seeds,
           .words = catalogue_words,
           .mutate = request_mutator(Encoding::Binary, kDatagramKinds)}};
}

}  // namespace camrig::fuzz
