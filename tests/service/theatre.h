// A service in memory with one client of each role, under a virtual clock.
#pragma once

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include "camrig/v1/camrig.pb.h"
#include "service/service.h"

namespace camrig::theatre {

inline constexpr std::uint32_t kRate = 10;

inline std::string secret_of(Role role) {
  return fmt::format("{}-0123456789abcdef", name_of(role));
}

struct Received {
  Seconds time = 0;
  std::string bytes;
};

// Keeps all that it is sent, with the time.
class Seat final : public Link {
 public:
  Seat(Service& service, const Seconds& now, Role role, const std::string& room = "main")
      : service_(service), now_(now), id_(service.connect(*this, Encoding::Binary, {})) {
    welcome = ask(fmt::format(R"("hello":{{"version":1,"room":"{}","token":"{}"}})", room,
                              secret_of(role)))
                  .welcome();
    tape.clear();  // Its key is random.
  }
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() override { service_.disconnect(id_, now_); }

  // `body` is JSON without the outer braces.
  v1::ServerMessage ask(const std::string& body) {
    v1::ClientMessage message;
    EXPECT_TRUE(google::protobuf::util::JsonStringToMessage("{" + body + "}", &message).ok())
        << body;
    message.set_id(1);
    reply_.Clear();
    service_.receive(id_, message.SerializeAsString(), now_);
    return reply_;
  }
  void must(const std::string& body) { EXPECT_EQ(ask(body).error().message(), "") << body; }
  v1::Error refusal(const std::string& body) { return ask(body).error(); }
  v1::Description describe() { return ask(R"("describe":{"skipCatalogue":true})").description(); }

  [[nodiscard]] v1::Frame frame() const {
    v1::ServerMessage message;
    EXPECT_TRUE(last_frame && message.ParseFromString(*last_frame));
    return message.frame();
  }
  [[nodiscard]] v1::Pose pose() const {
    const v1::Frame last = frame();
    return last.poses().empty() ? v1::Pose() : last.poses(0);
  }

  // Protobuf writes a map in any order, so a reply is written again with its maps sorted.
  void send_reply(std::string_view message) override {
    EXPECT_TRUE(reply_.ParseFromString(std::string(message)));
    google::protobuf::io::StringOutputStream stream(&tape.emplace_back(Received{now_}).bytes);
    google::protobuf::io::CodedOutputStream sorted(&stream);
    sorted.SetSerializationDeterministic(true);
    EXPECT_TRUE(reply_.SerializeToCodedStream(&sorted));
  }
  void send_frame(const std::shared_ptr<const std::string>& message) override {
    tape.push_back({now_, *message});
    last_frame = message;
    poses_sent_before = service_.metrics().poses_sent;
  }
  void resume() override {}
  void close(const Error& error) override { ADD_FAILURE() << error.message; }
  [[nodiscard]] bool is_backed_up() const override { return false; }
  [[nodiscard]] bool is_busy() const override { return false; }
  [[nodiscard]] bool is_gone() const override { return false; }
  Allowance* allowance() override { return frame_allowance ? &*frame_allowance : nullptr; }

  std::optional<Allowance> frame_allowance;
  v1::Welcome welcome;
  std::vector<Received> tape;
  std::shared_ptr<const std::string> last_frame;
  std::uint64_t poses_sent_before = 0;  // That frame, to anyone.

 private:
  Service& service_;
  const Seconds& now_;
  ClientId id_;
  v1::ServerMessage reply_;
};

// The service, with one room, and its clock.
class House : DatagramSender {
 public:
  House(StartingRoom room, const Limits& limits) {
    Tokens tokens;
    for (const Role role : {Role::Spectator, Role::Feeder, Role::Operator}) {
      tokens.push_back({std::string(name_of(role)), token_digest(secret_of(role)), role});
    }
    service.set_access({.tokens = tokens});
    service.set_limits(limits);
    room.name = "main";
    room.settings.tick_rate = kRate;
    EXPECT_TRUE(service.start({room}, now, room.settings, room.spectators));
    run_tick(0);
  }

  Seat seat(Role role, const std::string& room = "main") { return {service, now, role, room}; }

  void run_tick(Tick tick) {
    service.advance(now = static_cast<double>(tick) / kRate);
    last_tick = tick;
  }
  // Levels are indexed only here.
  void finish_jobs() {
    for (const auto& [work, then] : std::exchange(jobs_, {})) {
      work();
      then(now);
    }
  }
  // `before_tick` is called with the clock at each tick, before it runs.
  void run_for(Seconds seconds, const std::function<void()>& before_tick = {}) {
    for (auto left = std::lround(seconds * kRate); left > 0; --left) {
      now = static_cast<double>(last_tick + 1) / kRate;
      if (before_tick) {
        before_tick();
      }
      run_tick(last_tick + 1);
    }
  }

  Seconds now = 0;
  Tick last_tick = 0;
  Service service{
      {}, *this, [this](const auto& work, const auto& then) { jobs_.emplace_back(work, then); }};

 private:
  void send(const UdpPath& /*path*/, std::string_view /*datagram*/) override {}

  std::vector<std::pair<std::function<void()>, std::function<void(Seconds)>>> jobs_;
};

struct Theatre : House {
  explicit Theatre(StartingRoom room, const Limits& limits = {}) : House(std::move(room), limits) {}

  Seat crew = seat(Role::Operator);
  Seat spectator = seat(Role::Spectator);
  Seat feeder = seat(Role::Feeder);
};

inline std::string set_camera(std::string_view name, std::string_view rig,
                              std::string_view params) {
  return fmt::format(R"("setCamera":{{"name":"{}","rig":"{}","params":{{{}}}}})", name, rig,
                     params);
}

}  // namespace camrig::theatre
