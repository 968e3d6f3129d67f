// The service in memory, under a virtual clock. tests/e2e does the same through real sockets.
#include "service/service.h"

#include <cmath>

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include "camrig/v1/camrig.pb.h"
#include "wire/codec.h"

namespace camrig {
namespace {

using testing::ElementsAre;

struct MemoryLink final : Link {
  void send_reply(std::string_view message) override {
    EXPECT_TRUE(replies.emplace_back().ParseFromString(std::string(message)));
  }
  void send_frame(const std::shared_ptr<const std::string>& message) override {
    frames.push_back(message);
  }
  void resume() override { ++resumes; }
  void close(const Error& error) override { farewell = error; }
  [[nodiscard]] bool is_backed_up() const override { return backed_up; }
  [[nodiscard]] bool is_busy() const override { return busy; }
  [[nodiscard]] bool is_gone() const override { return gone; }

  [[nodiscard]] std::vector<std::uint64_t> ticks() const {
    std::vector<std::uint64_t> ticks;
    for (const auto& bytes : frames) {
      v1::ServerMessage message;
      EXPECT_TRUE(message.ParseFromString(*bytes));
      ticks.push_back(message.frame().tick());
    }
    return ticks;
  }

  ClientId id = 0;
  std::string key;
  std::vector<v1::ServerMessage> replies;
  std::vector<std::shared_ptr<const std::string>> frames;
  std::optional<Error> farewell;
  int resumes = 0;
  bool backed_up = false;
  bool busy = false;
  bool gone = false;
};

struct MemoryUdp final : DatagramSender {
  void send(const UdpPath& path, std::string_view datagram) override {
    EXPECT_TRUE(sent[path.port].emplace_back().ParseFromString(std::string(datagram)));
  }

  std::map<std::uint16_t, std::vector<v1::ServerMessage>> sent;
};

std::string binary_of(const std::string& json) {
  v1::ClientMessage message;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &message).ok()) << json;
  return message.SerializeAsString();
}

class ServiceTest : public testing::Test {
 protected:
  void SetUp() override {
    const SetCamera camera{.name = "tv", .rig = "turntable"};
    ASSERT_TRUE(service.start({{.name = "main", .actions = {camera}}}, now));
  }

  const v1::ServerMessage& ask(MemoryLink& link, const std::string& json) {
    const std::size_t before = link.replies.size();
    service.receive(link.id, binary_of(json), now);
    EXPECT_EQ(link.replies.size(), before + 1) << json;
    return link.replies.at(before);
  }

  void join(MemoryLink& link, const std::string& more = "") {
    link.id = service.connect(link, Encoding::Binary, {});
    link.key = ask(link, R"({"hello":{"version":1)" + more + "}}").welcome().udp_key();
  }

  void send_udp(const MemoryLink& link, std::uint16_t port, std::uint64_t sequence,
                const std::string& message) {
    service.receive_datagram({.port = port}, seal_datagram(link.key, link.id, sequence, message),
                             now);
  }

  static std::string echo(const v1::ServerMessage& challenge) {
    v1::ClientMessage message;
    message.mutable_attach()->set_nonce(challenge.challenge().nonce());
    return message.SerializeAsString();
  }

  void finish_jobs() {
    for (const auto& [work, then] : std::exchange(jobs, {})) {
      work();
      then(now);
    }
  }

  void advance_to(Seconds time) { service.advance(now = time); }

  Seconds now = 0;
  MemoryUdp udp;
  std::vector<std::pair<std::function<void()>, std::function<void(Seconds)>>> jobs;
  Service service{
      {}, udp, [this](const auto& work, const auto& then) { jobs.emplace_back(work, then); }};
  MemoryLink alice;
  MemoryLink bob;
};

TEST_F(ServiceTest, TicksFallOnAbsoluteDeadlinesHoweverLateTheWakeUpsAre) {
  join(alice);
  ask(alice, R"({"id":1,"subscribe":{"cameras":["tv"]}})");
  for (int wake = 0; wake < 600; ++wake) {
    advance_to(service.next_deadline() + 0.004);
  }
  EXPECT_EQ(alice.frames.size(), 600);
  EXPECT_DOUBLE_EQ(service.next_deadline(), 10);
}

TEST_F(ServiceTest, EachRoomIsDueInItsOwnPhaseUntilItCloses) {
  advance_to(0.004);
  join(alice, R"(,"room":"slow","tickRate":10)");
  advance_to(0.005);
  join(bob, R"(,"room":"brief","tickRate":50)");
  std::vector<long> milliseconds;
  const auto wake_until = [&](Seconds end) {
    while (service.next_deadline() < end) {
      advance_to(service.next_deadline());
      milliseconds.push_back(std::lround(1000 * now));
    }
  };

  wake_until(0.055);
  service.disconnect(bob.id, now);
  wake_until(0.11);

  EXPECT_THAT(milliseconds, ElementsAre(5, 17, 25, 33, 45, 50, 67, 83, 100, 104));
}

TEST_F(ServiceTest, AWithdrawnTokenFeedsNothingWhileItsLinkIsStillClosing) {
  const Token token{
      .name = "game", .digest = token_digest("0123456789abcdef"), .role = Role::Feeder};
  service.set_access({.tokens = Tokens{token}});
  join(alice, R"(,"token":"0123456789abcdef")");
  join(bob);
  const auto feed = [&](std::uint64_t sequence, const std::string& name) {
    send_udp(alice, 1, sequence,
             binary_of(R"({"targets":{"updates":[{"position":[1,2,3],"name":")" + name + "\"}]}}"));
  };

  feed(1, "early");
  service.set_access({.tokens = Tokens()});
  feed(2, "late");

  EXPECT_EQ(alice.farewell.value_or(Error()).code, ErrorCode::Unauthenticated);
  EXPECT_FALSE(bob.farewell);
  const auto targets = ask(bob, R"({"describe":{}})").description().targets();
  ASSERT_EQ(targets.size(), 1);
  EXPECT_EQ(targets[0].name(), "early");
}

TEST_F(ServiceTest, AShortDelayIsCaughtUpAndALongStallIsSkipped) {
  join(alice);
  ask(alice, R"({"id":1,"subscribe":{"all":true}})");
  advance_to(0.051);
  advance_to(2.001);
  EXPECT_THAT(alice.ticks(), ElementsAre(0, 1, 2, 3, 120));
}

TEST_F(ServiceTest, AHeavyRoomCatchesUpInTurnsAndALightOneAtOnce) {
  join(alice, R"(,"room":"heavy")");
  for (std::size_t number = 0; number < limits::kRoomTurnWork; ++number) {
    ask(alice, fmt::format(R"({{"id":1,"setCamera":{{"name":"c{}","rig":"fly"}}}})", number));
  }
  ask(alice, R"({"id":2,"subscribe":{"cameras":["c0"]}})");
  join(bob);
  ask(bob, R"({"id":1,"subscribe":{"all":true}})");

  advance_to(0.051);
  EXPECT_THAT(alice.ticks(), ElementsAre(0));
  EXPECT_THAT(bob.ticks(), ElementsAre(0, 1, 2, 3));
  while (service.next_deadline() <= now) {
    advance_to(now);
  }
  EXPECT_THAT(alice.ticks(), ElementsAre(0, 1, 2, 3));
}

TEST_F(ServiceTest, CatchingUpEncodesOnlyTheNewestFrameForABusyLink) {
  join(alice);
  join(bob);
  ask(alice, R"({"id":1,"subscribe":{"all":true}})");
  ask(bob, R"({"id":1,"subscribe":{"cameras":["tv"]}})");
  alice.busy = true;
  advance_to(0.051);
  EXPECT_THAT(alice.ticks(), ElementsAre(3));
  EXPECT_THAT(bob.ticks(), ElementsAre(0, 1, 2, 3));
}

TEST_F(ServiceTest, AClientThatHasGoneIsObeyedButNothingIsDescribedToIt) {
  join(alice);
  alice.gone = true;
  service.receive(alice.id, binary_of(R"({"describe":{}})"), now);
  service.receive(alice.id, binary_of(R"({"removeCamera":{"name":"tv"}})"), now);
  EXPECT_EQ(alice.replies.size(), 1);
  join(bob);
  EXPECT_EQ(ask(bob, R"({"describe":{}})").description().cameras_size(), 0);
}

TEST_F(ServiceTest, AFrameIsEncodedOnceForAllWhoWantTheSameThing) {
  MemoryLink unity;
  join(alice);
  join(bob);
  join(unity, R"(,"frame":"unity")");
  ask(alice, R"({"id":1,"subscribe":{"cameras":["tv"]}})");
  ask(bob, R"({"id":1,"subscribe":{"cameras":["tv","tv"]}})");
  ask(unity, R"({"id":1,"subscribe":{"cameras":["tv"]}})");
  advance_to(0);
  EXPECT_EQ(alice.frames.at(0), bob.frames.at(0));
  EXPECT_NE(*alice.frames.at(0), *unity.frames.at(0));

  service.disconnect(alice.id, now);
  ask(unity, R"({"id":2,"subscribe":{}})");
  advance_to(0.02);
  EXPECT_EQ(std::tuple(alice.frames.size(), bob.frames.size(), unity.frames.size()),
            std::tuple(1, 2, 1));
}

TEST_F(ServiceTest, ARefusedSubscriptionLeavesTheOldOne) {
  join(alice);
  ask(alice, R"({"id":1,"subscribe":{"cameras":["tv"]}})");
  EXPECT_EQ(ask(alice, R"({"subscribe":{"cameras":["tw"]}})").error().code(), v1::Error::NOT_FOUND);
  advance_to(0);
  EXPECT_EQ(alice.frames.size(), 1);
}

TEST_F(ServiceTest, ARoomRunsAtItsOwnRateAndClosesOnlyWhenNothingIsLeftInIt) {
  join(alice, R"(,"room":"side","tickRate":10)");
  ask(alice, R"({"id":1,"setCamera":{"name":"a","rig":"fly"}})");
  ask(alice, R"({"id":2,"subscribe":{"all":true}})");
  advance_to(0.21);
  EXPECT_THAT(alice.ticks(), ElementsAre(0, 1, 2));
  service.disconnect(alice.id, now);

  join(bob);
  EXPECT_THAT(ask(bob, R"({"describe":{}})").description().rooms(), ElementsAre("main", "side"));
  join(alice, R"(,"room":"side")");
  EXPECT_TRUE(ask(alice, R"({"id":3,"removeCamera":{"name":"a"}})").has_ok());
  service.disconnect(alice.id, now);
  EXPECT_THAT(ask(bob, R"({"describe":{}})").description().rooms(), ElementsAre("main"));
}

TEST_F(ServiceTest, RoomsAreLimited) {
  std::vector<MemoryLink> links(Limits().rooms);
  for (std::size_t number = 0; number < links.size(); ++number) {
    join(links[number], fmt::format(R"(,"room":"r{}")", number));
  }
  EXPECT_TRUE(links[Limits().rooms - 2].replies.at(0).has_welcome());
  EXPECT_EQ(links.back().replies.at(0).error().code(), v1::Error::RESOURCE_EXHAUSTED);
}

TEST_F(ServiceTest, ADescriptionIsInTheClientsFrame) {
  join(alice, R"(,"frame":"unreal")");
  ask(alice, R"({"id":1,"setCamera":{"name":"tv","params":{"distance":250}}})");
  const v1::Description seen = ask(alice, R"({"describe":{}})").description();
  const auto chase = std::ranges::find(seen.rigs(), "chase", &v1::Kind::name);
  const auto distance = std::ranges::find(chase->parameters(), "distance", &v1::Parameter::name);
  EXPECT_EQ(distance->unit(), "cm");
  EXPECT_EQ(distance->default_value().number_value(), 600);

  join(bob);
  const v1::CameraInfo camera = ask(bob, R"({"describe":{}})").description().cameras(0);
  EXPECT_EQ(camera.params().fields().at("distance").number_value(), 2.5);
}

TEST_F(ServiceTest, ANonceProvesOnlyTheAddressThatItWasSentTo) {
  join(alice);
  ask(alice, R"({"id":1,"subscribe":{"all":true,"udp":true}})");
  send_udp(alice, 1000, 1, binary_of(R"({"attach":{}})"));
  send_udp(alice, 2000, 2, echo(udp.sent[1000].at(0)));
  advance_to(0);
  ASSERT_EQ(udp.sent[2000].size(), 1);
  EXPECT_TRUE(udp.sent[2000][0].has_challenge());

  send_udp(alice, 1000, 3, echo(udp.sent[1000].at(0)));
  advance_to(0.02);
  ASSERT_EQ(udp.sent[1000].size(), 3);
  EXPECT_TRUE(udp.sent[1000][1].has_attached());
  EXPECT_EQ(udp.sent[1000][2].frame().tick(), 1);
}

TEST_F(ServiceTest, ADatagramCountsOnceInAnyOrderWithinTheWindow) {
  join(alice);
  const std::string request = binary_of(R"({"id":9,"targets":{}})");
  const auto is_taken = [&](std::uint64_t sequence) {
    alice.replies.clear();
    send_udp(alice, 1000, sequence, request);
    return !alice.replies.empty();
  };
  EXPECT_FALSE(is_taken(0));
  EXPECT_TRUE(is_taken(2000));
  EXPECT_FALSE(is_taken(2000));
  EXPECT_TRUE(is_taken(977));
  EXPECT_FALSE(is_taken(977));
  EXPECT_FALSE(is_taken(976));
  alice.key[0] = static_cast<char>(~alice.key[0]);
  EXPECT_FALSE(is_taken(3000));
}

TEST_F(ServiceTest, TicksAndOtherClientsGoOnWhileALevelIsIndexed) {
  join(alice);
  join(bob);
  ask(bob, R"({"id":1,"subscribe":{"all":true}})");
  const std::string set =
      R"({"id":7,"setLevel":{"mesh":{"vertices":[0,0,0,1,0,0,0,0,1],"triangles":[0,1,2]}}})";
  service.receive(alice.id, binary_of(set), now);
  advance_to(0.04);
  EXPECT_THAT(bob.ticks(), ElementsAre(0, 1, 2));
  EXPECT_EQ(ask(bob, R"({"describe":{}})").description().level(), 0);
  EXPECT_TRUE(service.is_waiting(alice.id));
  EXPECT_EQ(alice.replies.size(), 1);

  finish_jobs();
  EXPECT_TRUE(alice.replies.back().has_ok());
  EXPECT_EQ(alice.resumes, 1);
  EXPECT_FALSE(service.is_waiting(alice.id));
  EXPECT_NE(ask(bob, R"({"describe":{}})").description().level(), 0);
}

TEST_F(ServiceTest, AHalfSentLevelIsDroppedAfterASilenceOrAnUnreadableMessage) {
  join(alice);
  const std::string first = R"({"id":1,"setLevel":{"more":true}})";
  const std::string last = R"({"id":2,"setLevel":{}})";
  EXPECT_TRUE(ask(alice, first).has_ok());
  advance_to(limits::kLevelPartSeconds + 1);
  EXPECT_THAT(ask(alice, last).error().message(), testing::HasSubstr("no part came for 60 s"));
  EXPECT_TRUE(ask(alice, first).has_ok());
  service.receive(alice.id, "\xff", now);
  EXPECT_THAT(ask(alice, last).error().message(), testing::HasSubstr("could not be read"));
}

TEST_F(ServiceTest, RefusalsOfDatagramsDoNotPileUpOnAClientThatIsNotReading) {
  join(alice);
  const std::string control = binary_of(R"({"removeCamera":{"name":"tv"}})");
  send_udp(alice, 1000, 1, control);
  EXPECT_EQ(alice.replies.back().error().code(), v1::Error::FAILED_PRECONDITION);
  alice.backed_up = true;
  send_udp(alice, 1000, 2, control);
  EXPECT_EQ(alice.replies.size(), 2);
}

}  // namespace
}  // namespace camrig
