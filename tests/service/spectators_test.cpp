// What spectators are given. secrecy_test.cpp has what they are not.
#include <gmock/gmock.h>

#include "service/theatre.h"

namespace camrig::theatre {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr double kHeroSpeed = 3;

// It is at the hero's x.
std::string tracker(std::string_view name, std::string_view more = "") {
  return set_camera(name, "follow",
                    fmt::format(R"("target":"hero","offset":[0,5,10],"smoothing":0{}{})",
                                more.empty() ? "" : ",", more));
}

// "name" for the room's, and "name*" for a spectator's own.
std::vector<std::string> cameras_in(const v1::Description& room) {
  std::vector<std::string> names;
  for (const v1::CameraInfo& camera : room.cameras()) {
    names.push_back(camera.name() + (camera.own() ? "*" : ""));
  }
  return names;
}

std::vector<std::string> cameras_in(const v1::Frame& frame) {
  std::vector<std::string> names;
  for (const v1::Pose& pose : frame.poses()) {
    names.push_back(pose.camera());
  }
  return names;
}

// Spectators are 2 s behind, and may have two cameras each.
struct Spectators : testing::Test, Theatre {
  Spectators() : Theatre({.spectators = {.delay = 2, .cameras = 2}}) {}

  // The hero runs along +X.
  void play_for(Seconds seconds) {
    run_for(seconds, [&] {
      feeder.must(fmt::format(
          R"("targets":{{"time":{},"updates":[{{"name":"hero","position":[{},0,0]}}]}})", 500 + now,
          kHeroSpeed * now));
    });
  }

  void expect_shown(Seconds time, bool replay = false) {
    const v1::Pose pose = spectator.pose();
    ASSERT_EQ(spectator.frame().tick(), last_tick);
    EXPECT_NEAR(pose.time(), time, 1e-6);
    EXPECT_NEAR(pose.position(0), kHeroSpeed * time, 1e-6);
    EXPECT_EQ(pose.replay(), replay);
  }
};

TEST_F(Spectators, OnlyASpectatorIsWelcomedWithTheRules) {
  EXPECT_EQ(spectator.welcome.spectator_delay(), 2);
  EXPECT_EQ(spectator.welcome.spectator_cameras(), 2);
  EXPECT_EQ(crew.welcome.spectator_delay(), 0);
  const Seat opener = seat(Role::Feeder, "annex");
  EXPECT_EQ(seat(Role::Spectator, "annex").welcome.spectator_delay(), 2);
}

TEST_F(Spectators, TheyShareFramesThatAreTheOperatorsBitForBit) {
  crew.must(set_camera("near", "orbit", R"("target":"hero")"));
  crew.must(
      set_camera("tv", "director",
                 R"("sources":["near"],"own_shots":true,"max_shot":2,"delay":2.5,"foresight":1)"));
  Seat other = seat(Role::Spectator);
  for (Seat* each : {&crew, &spectator, &other}) {
    each->must(R"("subscribe":{"cameras":["tv"],"targets":true})");
  }
  play_for(4);
  for (int step = 1; step <= 40; ++step) {
    crew.must(fmt::format(R"("input":{{"camera":"near","sequence":{0},"look":[{0},0]}})", step));
    play_for(0.1);
    ASSERT_EQ(spectator.frame().DebugString(), crew.frame().DebugString());
    ASSERT_EQ(spectator.last_frame, other.last_frame);
  }
  EXPECT_GT(spectator.pose().cut(), 1);
}

TEST_F(Spectators, ACameraIsGivenOnlyWhileItsDelayIsEnoughWhateverItsForesight) {
  crew.must(tracker("tv", R"("delay":1.9,"foresight":5)"));
  crew.must(tracker("quick", R"("delay":"auto")"));
  crew.must(tracker("wide", R"("delay":3)"));
  for (const auto* request : {R"("subscribe":{"cameras":["tv"]})",
                              R"("subscribe":{"cameras":["tv"],"allowMissing":true})",
                              R"("getTimeline":{"camera":"tv"})"}) {
    const v1::Error error = spectator.refusal(request);
    EXPECT_EQ(error.code(), v1::Error::PERMISSION_DENIED);
    EXPECT_THAT(error.message(), AllOf(HasSubstr("'tv'"), HasSubstr("1.9 s"), HasSubstr("2 s")));
  }
  EXPECT_THAT(spectator.refusal(R"("subscribe":{"cameras":["quick"]})").message(),
              HasSubstr("automatic"));
  EXPECT_THAT(spectator.refusal(R"("subscribe":{"cameras":["quik"]})").message(),
              Not(HasSubstr("quick")));

  spectator.must(R"("subscribe":{"all":true})");
  play_for(8);
  EXPECT_THAT(cameras_in(spectator.frame()), ElementsAre("wide"));
  crew.must(set_camera("tv", "", R"("delay":2)"));
  crew.must(set_camera("wide", "", R"("delay":null)"));
  play_for(0.1);
  EXPECT_THAT(cameras_in(spectator.frame()), ElementsAre("tv"));
  EXPECT_THAT(cameras_in(spectator.describe()), ElementsAre("tv"));
}

TEST_F(Spectators, ACameraWithJustTheDelayKeepsAMarginSoThatItNeverGuesses) {
  crew.must(tracker("tv", R"("delay":2)"));
  spectator.must(R"("subscribe":{"cameras":["tv"]})");
  play_for(3);
  expect_shown(now - 2.1);
}

TEST_F(Spectators, AReplayOnALiveCameraIsTakenOnlyIfItsMomentIsOldEnough) {
  crew.must(tracker("live"));
  crew.must(set_camera("tv", "director", R"("sources":["live"],"take":"live","delay":3)"));
  spectator.must(R"("subscribe":{"cameras":["tv"]})");
  play_for(8);
  crew.must(R"("setPlayhead":{"camera":"live","back":4,"speed":0})");
  play_for(0.3);
  expect_shown(8.1 - 0.1 - 4, true);
  crew.must(R"("setPlayhead":{"camera":"live","sourceTime":502.5})");
  play_for(0.3);
  expect_shown(2.5, true);
  for (const auto* too_new :
       {R"("back":1)", R"("time":8)", R"("sourceTime":508)", R"("speed":0)"}) {
    crew.must(fmt::format(R"("setPlayhead":{{"camera":"live",{}}})", too_new));
    play_for(0.2);
    expect_shown(now - 3);
  }
}

TEST_F(Spectators, TheRoomIsDescribedAsItWas) {
  play_for(1);
  crew.must(tracker("tv", R"("delay":2,"lens.fov":40)"));
  feeder.must(R"("setTarget":{"name":"bot","mover":"steer"})");
  feeder.must(R"("event":{"kind":"goal"})");
  feeder.ask(R"("setLevel":{"mesh":{"vertices":[0,-9,0,1,-9,0,0,-9,1],"triangles":[0,1,2]}})");
  finish_jobs();
  const auto events = [&] { return spectator.ask(R"("getTimeline":{})").timeline().events_size(); };
  const auto parts = [&] { return spectator.ask(R"("getLevel":{})").level_part().parts(); };
  play_for(1.9);
  EXPECT_THAT(cameras_in(spectator.describe()), IsEmpty());
  EXPECT_EQ(spectator.describe().targets_size(), 1);
  EXPECT_EQ(events(), 0);
  EXPECT_EQ(parts(), 0);

  crew.must(set_camera("tv", "", R"("lens.fov":30)"));
  play_for(0.1);
  const v1::Description room = spectator.describe();
  ASSERT_EQ(room.targets_size(), 2);
  EXPECT_EQ(room.targets(0).mover(), "steer");
  EXPECT_DOUBLE_EQ(room.targets(1).position(0), kHeroSpeed * 1);
  EXPECT_EQ(room.cameras(0).params().fields().at("lens.fov").number_value(), 40);
  EXPECT_EQ(room.level(), crew.describe().level());
  EXPECT_EQ(room.tick(), last_tick);
  EXPECT_EQ(events(), 1);
  EXPECT_EQ(parts(), 1);
  EXPECT_DOUBLE_EQ(spectator.ask(R"("getTimeline":{})").timeline().end(), 1);
}

TEST_F(Spectators, AStallCutsAndLeavesTheDelayAsItWas) {
  crew.must(tracker("tv", R"("delay":3)"));
  spectator.must(R"("subscribe":{"cameras":["tv"]})");
  play_for(5);
  const std::uint32_t cut = spectator.pose().cut();
  run_tick(last_tick + 10);
  expect_shown(3);
  EXPECT_GT(spectator.pose().cut(), cut);
}

TEST_F(Spectators, AnOwnCameraIsDelayedDrivenAndReplayed) {
  play_for(6);
  spectator.must(R"("subscribe":{"cameras":["mine"],"allowMissing":true})");
  spectator.must(tracker("mine"));
  play_for(0.1);
  expect_shown(now - 2.1);
  spectator.must(set_camera("mine", "", R"("delay":3.5,"foresight":1)"));
  play_for(0.1);
  expect_shown(now - 4.5);
  EXPECT_EQ(spectator.describe().cameras(0).params().fields().at("delay").number_value(), 3.5);

  spectator.must(R"("setPlayhead":{"camera":"mine","time":1,"speed":0})");
  play_for(0.1);
  expect_shown(1, true);
  spectator.must(set_camera("mine", "orbit", R"("transition.style":"cut")"));
  spectator.must(R"("input":{"camera":"mine","sequence":1,"look":[90,0]})");
  play_for(0.1);
  EXPECT_EQ(spectator.pose().driver(), spectator.welcome.client());
  EXPECT_GT(std::abs(spectator.pose().position(0) - kHeroSpeed), 1);
}

TEST_F(Spectators, AnOwnCameraIsSeenByNobodyElseAndHidesTheRoomsOfItsName) {
  Seat other = seat(Role::Spectator);
  spectator.must(tracker("a"));
  spectator.must(tracker("m", R"("delay":3)"));
  crew.must(tracker("m", R"("delay":2.5)"));
  crew.must(tracker("z", R"("delay":2.5)"));
  for (Seat* each : {&crew, &spectator, &other}) {
    each->must(R"("subscribe":{"all":true})");
  }
  play_for(4);
  EXPECT_THAT(cameras_in(spectator.describe()), ElementsAre("a*", "m*", "z"));
  EXPECT_THAT(cameras_in(spectator.frame()), ElementsAre("a", "m", "z"));
  EXPECT_NEAR(spectator.frame().poses(1).time(), 1, 1e-9);
  for (Seat* each : {&crew, &other}) {
    EXPECT_THAT(cameras_in(each->describe()), ElementsAre("m", "z"));
    EXPECT_THAT(cameras_in(each->frame()), ElementsAre("m", "z"));
  }
  spectator.must(R"("removeCamera":{"name":"a"})");
  spectator.must(R"("removeCamera":{"name":"m"})");
  play_for(0.1);
  EXPECT_EQ(spectator.last_frame, other.last_frame);
}

TEST_F(Spectators, NoOtherCameraCanBeTouchedAndRefusalsTellNothing) {
  crew.must(tracker("given", R"("delay":2)"));
  crew.must(tracker("withheld"));
  Seat other = seat(Role::Spectator);
  other.must(tracker("others"));
  for (const auto* request :
       {R"("setCamera":{{"name":"{}","params":{{"smoothing":1}}}})",
        R"("removeCamera":{{"name":"{}"}})", R"("setPlayhead":{{"camera":"{}","speed":0}})",
        R"("input":{{"camera":"{}","sequence":1}})"}) {
    for (const auto* name : {"given", "withheld", "others", "absent"}) {
      const v1::Error error = spectator.refusal(fmt::format(fmt::runtime(request), name));
      EXPECT_EQ(error.code(), v1::Error::PERMISSION_DENIED);
      EXPECT_THAT(error.message(), HasSubstr("is not this spectator's own"));
    }
  }
  EXPECT_EQ(spectator.refusal(tracker("given")).code(), v1::Error::PERMISSION_DENIED);
  spectator.must(tracker("withheld", R"("lens.fov":20)"));
  EXPECT_FALSE(crew.describe().cameras(1).params().fields().contains("lens.fov"));
}

TEST_F(Spectators, AnOwnCameraIsRefusedWhatItMayNotHave) {
  std::string crowd = R"("targets":["t")";
  for (int member = 0; member < 640; ++member) {
    crowd += fmt::format(R"(,"t{}")", member);
  }
  EXPECT_EQ(spectator.refusal(set_camera("x", "group", crowd + "]")).limit(), "own_camera_items");
  EXPECT_EQ(spectator.refusal(tracker("x", R"("foresight":6)")).limit(), "own_camera_foresight");
  EXPECT_EQ(spectator.refusal(set_camera("x", "director", "")).field(), "rig");
  EXPECT_EQ(spectator.refusal(set_camera("x", "head", R"("target":"a","watch":"tv")")).field(),
            "rig");
  EXPECT_THAT(spectator.refusal(tracker("x", R"("delay":1.9)")).message(),
              HasSubstr("at least 2 s"));
  EXPECT_THAT(spectator.refusal(tracker("x", R"("delay":60,"foresight":4)")).message(),
              HasSubstr("at most 63 s"));
  EXPECT_EQ(spectator.refusal(tracker("x", R"("delay":"soon")")).field(), "delay");
  EXPECT_THAT(cameras_in(spectator.describe()), IsEmpty());

  spectator.must(tracker("x"));
  EXPECT_EQ(spectator.refusal(set_camera("x", "director", "")).field(), "rig");
  spectator.must(tracker("y"));
  EXPECT_EQ(spectator.refusal(tracker("z")).limit(), "spectator_cameras");
}

TEST(SpectatorRules, ByDefaultSpectatorsShareTheLiveFramesAndHaveNoCameras) {
  Theatre theatre({.actions = {SetCamera{.name = "tv", .rig = "turntable"}}});
  theatre.crew.must(R"("subscribe":{"all":true})");
  theatre.spectator.must(R"("subscribe":{"all":true})");
  theatre.run_for(0.1);
  EXPECT_EQ(theatre.spectator.pose().camera(), "tv");
  EXPECT_EQ(*theatre.spectator.last_frame, *theatre.crew.last_frame);
  EXPECT_THAT(theatre.spectator.refusal(tracker("x")).message(), HasSubstr("spectator_cameras"));
}

TEST(SpectatorRules, AScenesCamerasAreListedAtOnceAndAScriptIsHeldBack) {
  const Script script = [](Seconds /*dt*/) {
    return std::vector<Action>{FeedTargets{.updates = {{.name = "hero"}}}};
  };
  // A part of a tick counts as a whole one.
  Theatre theatre({.actions = {SetCamera{"tv", "turntable", {{"delay", 1}}}},
                   .script = script,
                   .spectators = {.delay = 0.91}});
  EXPECT_THAT(cameras_in(theatre.spectator.describe()), ElementsAre("tv"));
  theatre.run_for(0.9);
  EXPECT_EQ(theatre.spectator.describe().targets_size(), 0);
  theatre.run_for(0.1);
  EXPECT_EQ(theatre.spectator.describe().targets_size(), 1);
}

TEST(SpectatorRules, AServersOwnCamerasAreLimitedAndEndWithTheirSpectator) {
  Theatre theatre({.spectators = {.cameras = 2}}, {.own_cameras = 1});
  const Seat opener = theatre.seat(Role::Operator, "annex");
  {
    Seat first = theatre.seat(Role::Spectator, "annex");
    first.must(tracker("x"));
    first.must(R"("subscribe":{"all":true})");
    first.must(tracker("x", R"("lens.fov":20)"));
    EXPECT_EQ(theatre.spectator.refusal(tracker("x")).limit(), "own_cameras");
  }
  theatre.run_for(0.1);
  theatre.spectator.must(tracker("x"));
}

TEST(SpectatorRules, AFullBacklogRefusesFeedersUntilItHasDrained) {
  Theatre theatre({.spectators = {.delay = 1}}, {.spectator_backlog_bytes = 8192});
  int accepted = 0;
  while (accepted < 100 && theatre.feeder.ask(R"("event":{"kind":"goal"})").has_ok()) {
    ++accepted;
  }
  EXPECT_EQ(theatre.feeder.refusal(R"("event":{"kind":"goal"})").limit(),
            "spectator_backlog_bytes");
  theatre.run_for(1);
  theatre.feeder.must(R"("event":{"kind":"later"})");
  EXPECT_EQ(theatre.spectator.ask(R"("getTimeline":{})").timeline().events_size(), accepted);
}

TEST(SpectatorRules, AResumedRoomIsHeldBackFromItsLastTick) {
  const auto room = std::make_shared<Room>(RoomSettings{.tick_rate = kRate});
  for (const Action& action :
       std::vector<Action>{FeedTargets{.updates = {{.name = "hero", .position = {7, 0, 0}}}},
                           SetCamera{"near", "follow", {{"target", "hero"}}},
                           SetCamera{"cut", "director", {{"take", "near"}, {"delay", 1.5}}}}) {
    ASSERT_TRUE(room->apply({action}));
  }
  room->step(50);
  Resumption resumption{.time = 5.25, .first_tick = 53};
  resumption.room = room;
  Theatre theatre({.spectators = {.delay = 1}, .resumption = resumption});
  theatre.spectator.must(R"("subscribe":{"cameras":["cut"]})");
  theatre.run_for(0.7);
  EXPECT_EQ(theatre.spectator.last_frame, nullptr);
  EXPECT_EQ(theatre.spectator.describe().targets_size(), 0);
  theatre.run_for(0.1);
  EXPECT_EQ(theatre.spectator.frame().tick(), 60);
  EXPECT_EQ(theatre.spectator.pose().position().at(0), 7);
  EXPECT_EQ(theatre.spectator.pose().direction().reason(), v1::Direction::TAKE);
  EXPECT_THAT(cameras_in(theatre.spectator.describe()), ElementsAre("cut"));
}

}  // namespace
}  // namespace camrig::theatre
