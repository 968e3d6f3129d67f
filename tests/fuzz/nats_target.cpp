// A real origin and a real relay, with the input tampering with what passes between them.
#include <array>

#include "bridges/relay/publisher.h"
#include "bridges/relay/relay.h"
#include "camrig/v1/relay.pb.h"
#include "fuzz/checks.h"
#include "fuzz/memory_server.h"
#include "fuzz/messages.h"
#include "fuzz/records.h"
#include "fuzz/stage.h"

namespace camrig::fuzz {
namespace {

class MemoryBus final : public Bus {
 public:
  void start(const Bridge::Wake& /*wake*/) override {}
  void stop() override {}
  void post(std::size_t /*bytes*/, Parcel parcel) override {
    parcel([this](const std::string& subject, std::string_view bytes) {
      require(subject.find_first_of(" *>\t\r\n") == std::string::npos, "a subject is plain",
              subject);
      sent.push_back({subject, std::string(bytes)});
    });
  }
  void listen_to(std::set<std::string> /*subjects*/) override {}
  std::vector<BusMessage> take() override { return std::exchange(arrived, {}); }
  [[nodiscard]] BusState state() const override { return {.is_connected = true}; }

  std::vector<BusMessage> sent;
  std::vector<BusMessage> arrived;
};

// A record's tag: its topic, whether that topic's messages are lost, and how long then passes.
constexpr unsigned kTopicBits = 0x07;
constexpr unsigned kLost = 0x08;
constexpr unsigned kGapShift = 4;
constexpr std::array<Seconds, 4> kGaps{0.2, 0.6, 3, 40};

std::unique_ptr<google::protobuf::Message> blank_for(BusTopic topic) {
  switch (topic) {
    case BusTopic::Notices:
      return std::make_unique<v1::RoomNotice>();
    case BusTopic::Ticks:
      return std::make_unique<v1::TickEnd>();
    case BusTopic::Questions:
      return std::make_unique<v1::Question>();
    case BusTopic::Answers:
      return std::make_unique<v1::Answer>();
    default:
      return std::make_unique<v1::PublishedPose>();
  }
}

// In Protobuf, bytes added to a message replace or extend its fields. A relay passes on what an
// answer says as it is, so only an answer's other fields are changed.
void carry(MemoryBus& from, MemoryBus& to, const Record& record) {
  const auto topic = static_cast<BusTopic>(record.tag & kTopicBits);
  std::string added = record.bytes;
  if (v1::Answer answer; topic == BusTopic::Answers) {
    std::ignore = answer.ParseFromString(added);
    answer.clear_piece();
    added = answer.SerializeAsString();
  }
  for (BusMessage& message : std::exchange(from.sent, {})) {
    const bool is_hit = Subjects("camrig").parse(message.subject).topic == topic;
    if (!is_hit || (record.tag & kLost) == 0) {
      to.arrived.push_back({message.subject, message.bytes + (is_hit ? added : "")});
    }
  }
}

class RelayUnderTest {
 public:
  explicit RelayUnderTest(std::unique_ptr<Bus> bus) {
    service_.set_access({.is_relay = true});
    must(service_.start({}, 0));
    service_.add_bridge(make_relay(std::move(bus), Subjects("camrig")), {});
  }

  // Its client watches all, and has one read on its way at all times.
  void pass(Seconds seconds) {
    static constexpr std::array<std::string_view, 3> kReads{
        R"({"id":1,"describe":{"skipCatalogue":true}})", R"({"id":1,"getLevel":{}})",
        R"({"id":1,"getTimeline":{"camera":"tv","from":0.1}})"};
    now_ += seconds;
    service_.advance(now_);
    if (link_ && (link_->is_closed || !service_.has_said_hello(link_->id))) {
      service_.disconnect(link_->id, now_);
      link_.reset();
    }
    if (!link_) {
      link_.emplace(Encoding::Binary);
      link_->id = service_.connect(*link_, Encoding::Binary, {});
      send(R"({"hello":{"version":1,"frame":"unity"}})");
      send(R"({"subscribe":{"all":true,"targets":true}})");
      asked_ = 0;
    }
    if (!service_.is_waiting(link_->id)) {
      require(std::ranges::count(link_->reply_ids, 1U) == asked_, "a read gets one reply");
      send(kReads.at(asked_++ % kReads.size()));
      asked_at_ = now_;
    }
    require(now_ - asked_at_ < 100, "a client is not kept waiting");
  }

 private:
  void send(std::string_view json) {
    service_.receive(link_->id, encode_request(Encoding::Binary, request_of(json)),
                     now_);  // NOLINT(*-optional-access)
  }

  Seconds now_ = 0;
  std::optional<CheckedLink> link_;
  std::ptrdiff_t asked_ = 0;
  Seconds asked_at_ = 0;
  CheckedUdp udp_;
  Service service_{nullptr, udp_, {}};
};

void run_nats(std::string_view input) {
  std::array buses{std::make_unique<MemoryBus>(), std::make_unique<MemoryBus>()};
  MemoryBus& origins = *buses[0];
  MemoryBus& relays = *buses[1];
  MemoryServer origin(
      {.name = std::string(kMainRoom), .settings = stage().settings, .actions = stage().actions},
      false);
  origin.service().add_bridge(make_publisher(std::move(buses[0]), Subjects("camrig")), {});
  RelayUnderTest relay(std::move(buses[1]));

  Records records(4);  // For the client to join, and its sights to start.
  std::ranges::move(records_of(input), std::back_inserter(records));
  for (const Record& record : records) {
    const Seconds gap = kGaps.at((record.tag >> kGapShift) % kGaps.size());
    origin.pass(gap);
    carry(origins, relays, record);
    relay.pass(gap);
    carry(relays, origins, record);
  }
}

void mutate_tampering(Record& record, Random& random) {
  if (record.bytes.empty()) {
    record.tag = static_cast<std::uint8_t>(1 + random.below(6) + (random.below(2) << kGapShift));
  }
  const auto message = blank_for(static_cast<BusTopic>(record.tag & kTopicBits));
  std::ignore = message->ParseFromString(record.bytes);
  mutate_message(*message, random);
  record.bytes = message->SerializeAsString();
}

}  // namespace

Target nats_target() {
  return {.name = "nats",
          .run = run_nats,
          .seeds = [] { return Strings{input_of(Records(3))}; },
          .mutate = [](std::string& input,
                       Random& random) { mutate_records(input, random, mutate_tampering); }};
}

}  // namespace camrig::fuzz
