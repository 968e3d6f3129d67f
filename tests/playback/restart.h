// A service that records to memory, and can be stopped or killed and started again.
#pragma once

#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include "camrig/v1/camrig.pb.h"
#include "playback/resumed_rooms.h"
#include "replay/recorded.h"

namespace camrig {

// A client that is also the network.
struct Visitor final : Link, DatagramSender {
  void send_reply(std::string_view message) override {
    EXPECT_TRUE(reply.ParseFromString(std::string(message)));
  }
  void send_frame(const std::shared_ptr<const std::string>& message) override {
    v1::ServerMessage read;
    EXPECT_TRUE(read.ParseFromString(*message));
    frames.push_back(read.frame());
  }
  void send(const UdpPath& /*path*/, std::string_view /*datagram*/) override {}
  void resume() override {}
  void close(const Error& /*error*/) override {}
  [[nodiscard]] bool is_backed_up() const override { return false; }
  [[nodiscard]] bool is_busy() const override { return false; }
  [[nodiscard]] bool is_gone() const override { return false; }

  ClientId id = 0;
  v1::ServerMessage reply;
  std::vector<v1::Frame> frames;
};

class Restart : public Recorded {
 protected:
  static constexpr Seconds kStep = 0.1;

  [[nodiscard]] mcap::Nanos wall_nanos() const { return static_cast<mcap::Nanos>(wall * 1e9); }

  [[nodiscard]] std::vector<NamedLog> stored() const {
    std::vector<NamedLog> named;
    named.reserve(logs.size());
    for (const auto& [name, bytes] : logs) {
      named.push_back({name, [&bytes] { return std::make_unique<std::istringstream>(bytes); }});
    }
    return named;
  }

  void make_recorder() {
    const auto create = [this](std::string_view stem) -> Result<LogFile> {
      auto& [name, bytes] = logs.emplace_back(stem, "");
      return LogFile{.path = folder / name, .sink = sink_into(bytes)};
    };
    auto made = std::make_unique<LogWriter>(create, 1U << 26U, LogWriter::Rounds::Caller);
    writer = made.get();
    options.wall_clock = [this] { return wall_nanos(); };
    recorder = std::make_unique<Recorder>(std::move(made), options);
  }

  void start(std::vector<StartingRoom> scenes = {}, bool resumes = true) {
    make_recorder();
    now = 0;
    service = std::make_unique<Service>(std::bind_front(&Recorder::journal, recorder.get()), client,
                                        Background());
    ASSERT_TRUE(service->start(
        resumes ? resume_rooms(stored(), wall_nanos(), std::move(scenes), usual) : scenes, now,
        usual));
  }

  void end(bool cleanly) {
    service.reset();
    if (cleanly) {
      writer->run_round(true);
    }
    recorder.reset();
  }
  void stop() { end(true); }
  void kill() { end(false); }

  void run(Seconds seconds, bool with_disk = true) {
    for (long left = std::lround(seconds / kStep); left > 0; --left) {
      wall += kStep;
      service->advance(now += kStep);
      if (with_disk) {
        writer->run_round(true);
      }
    }
  }

  const v1::ServerMessage& ask(const std::string& json) {
    v1::ClientMessage message;
    EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &message).ok()) << json;
    message.set_id(1);
    service->receive(client.id, message.SerializeAsString(), now);
    EXPECT_FALSE(client.reply.has_error()) << client.reply.error().message();
    return client.reply;
  }

  void join(const std::string& room = "main") {
    client.id = service->connect(client, Encoding::Binary, {});
    ask(R"({"hello":{"version":1,"room":")" + room + R"("}})");
    ask(R"({"subscribe":{"all":true}})");
  }

  void add_camera(const std::string& name, const std::string& rig = "turntable") {
    ask(fmt::format(R"({{"setCamera":{{"name":"{}","rig":"{}"}}}})", name, rig));
  }

  v1::Description describe() { return ask(R"({"describe":{"skipCatalogue":true}})").description(); }

  std::vector<std::string> cameras() {
    std::vector<std::string> names;
    for (const v1::Description room = describe(); const auto& camera : room.cameras()) {
      names.push_back(camera.name());
    }
    return names;
  }

  // Camera "early" is made at 0 s, "middle" at 7 s and "late" at 12 s. It ends at 13 s.
  void film_and_kill() {
    start();
    join();
    for (const auto& [name, seconds] : {std::pair("early", 7), {"middle", 5}, {"late", 1}}) {
      add_camera(name);
      run(seconds);
    }
    kill();
  }

  void expect_rising_ticks() {
    EXPECT_EQ(std::ranges::adjacent_find(client.frames, std::greater_equal(), &v1::Frame::tick),
              client.frames.end());
  }

  void expect_newest_log_to_verify() {
    const Result<Verified> verified = verify_bytes(logs.back().second);
    ASSERT_TRUE(verified) << error_of(verified);
    EXPECT_GT(verified->ticks, 0U);
    EXPECT_EQ(verified->unchecked_ticks, 0U);
  }

  RoomSettings usual = kSlowRoom;
  RecordOptions options;
  Seconds wall = 1e6;
  Seconds now = 0;
  std::deque<std::pair<std::string, std::string>> logs;
  Visitor client;
  LogWriter* writer = nullptr;
  std::unique_ptr<Recorder> recorder;
  std::unique_ptr<Service> service;
};

}  // namespace camrig
