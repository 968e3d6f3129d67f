// Restarts in memory, under virtual clocks. tests/e2e/test_resume.py restarts real processes.
#include <gmock/gmock.h>

#include "playback/restart.h"
#include "replay/busy_match.h"
#include "replay/log_parts.h"
#include "service/status.h"

namespace camrig {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Restart, ABusyRoomGoesOnBitForBitAsIfItHadOnlyStalled) {
  usual = BusyMatch::kSettings;
  make_recorder();
  const std::unique_ptr<Recorder> first = std::move(recorder);
  BusyMatch match(*first, 3);
  match.run(27);
  EXPECT_GT(first->backlog_bytes(), 0U);
  writer->run_round(true);
  EXPECT_EQ(first->backlog_bytes(), 0U);

  wall += match.now() + 3;
  const std::vector<StartingRoom> rooms = resume_rooms(stored(), wall_nanos(), {}, usual);
  const Resumption resumption = rooms.at(0).resumption.value_or(Resumption());
  make_recorder();
  {
    LiveShow show("busy", usual, recorder->journal("busy", usual), {});
    show.resume(resumption);
    ASSERT_TRUE(match.offer(ClientLeft(), 0));
    for (Tick tick = resumption.first_tick; tick < resumption.first_tick + 30; ++tick) {
      show.step(tick);
      show.finish_step();
      match.step(tick - match.room().tick());
      ASSERT_EQ(BusyMatch::Moment::of(show.world()), BusyMatch::Moment::of(match.room())) << tick;
    }
  }
  writer->run_round(true);
  expect_newest_log_to_verify();
  EXPECT_THAT(said(spdlog::level::warn), IsEmpty());
}

TEST_F(Restart, RoomTimeGoesOnByTheWallClock) {
  film_and_kill();
  wall += 3600;
  start();
  join();
  EXPECT_NEAR(ask(R"({"ping":{}})").pong().room_time(), 3613, 1e-3);
  run(1);
  EXPECT_NEAR(static_cast<double>(client.frames.back().tick()), 36140, 1);
  EXPECT_EQ(client.frames.back().poses_size(), 3);
  expect_newest_log_to_verify();
}

TEST_F(Restart, TicksRiseThoughEachKillLosesASecondAndTheWallClockGoesBack) {
  start();
  for (const Seconds back : {0.0, 0.5, 3600.0, 0.0, 5.0}) {
    join();
    const std::size_t frames = client.frames.size();
    EXPECT_GE(describe().tick(), frames == 0 ? 0 : client.frames.back().tick());
    add_camera(fmt::format("camera{}", describe().cameras_size()));
    run(3);
    run(1, false);
    EXPECT_GT(client.frames.size(), frames);
    kill();
    wall -= back;
    start();
  }
  join();
  EXPECT_EQ(cameras().size(), 5U);
  expect_rising_ticks();
}

TEST_F(Restart, RoomTimeNeverRunsAheadOfTheTimeThatHasPassed) {
  film_and_kill();
  client.frames.clear();
  start();
  join();
  run(1.5);
  EXPECT_TRUE(check_health(*service, now));
  EXPECT_THAT(error_of(check_readiness(*service, now)), HasSubstr("waiting for its first tick"));
  run(1.5);
  EXPECT_TRUE(check_readiness(*service, now));
  EXPECT_NEAR(static_cast<double>(client.frames.front().tick()), 151, 1);
  EXPECT_NEAR(static_cast<double>(client.frames.back().tick()), 160, 1);
}

TEST_F(Restart, NorDoesItWhenTheServerIsKilledAgainBeforeItsFirstTick) {
  film_and_kill();
  start();
  writer->run_round(true);
  kill();
  start();
  join();
  EXPECT_NEAR(ask(R"({"ping":{}})").pong().room_time(), 13, 1e-3);
}

TEST_F(Restart, NorWhenItIsStoppedBeforeItsFirstTick) {
  film_and_kill();
  start();
  stop();
  start();
  join();
  EXPECT_NEAR(ask(R"({"ping":{}})").pong().room_time(), 13, 1e-3);
  run(3);
  expect_rising_ticks();
  expect_newest_log_to_verify();
}

TEST_F(Restart, IsCalledForOnceATickIsASecondOverdue) {
  start();
  run(1);
  EXPECT_TRUE(check_health(*service, now + 0.9));
  now += 1.2;
  EXPECT_THAT(error_of(check_health(*service, now)), HasSubstr("ticks have stopped"));
  EXPECT_FALSE(check_readiness(*service, now));
  service->advance(now);
  EXPECT_TRUE(check_health(*service, now));
}

TEST_F(Restart, ACleanStopLosesNoCommandAndNeedsNoWait) {
  start();
  join();
  run(1);
  add_camera("last");
  stop();
  start();
  join();
  run(0.3);
  ASSERT_THAT(client.frames, testing::Not(IsEmpty()));
  EXPECT_EQ(client.frames.back().poses(0).camera(), "last");
}

TEST_F(Restart, ANewClientWithAnOldOnesNumberCanDriveAtOnce) {
  start();
  join();
  add_camera("free", "fly");
  ask(R"({"input":{"camera":"free","sequence":20}})");
  run(1);
  kill();
  wall += 10;
  start();
  join();
  ask(R"({"input":{"camera":"free","sequence":1}})");
  run(0.2);
  EXPECT_EQ(client.frames.back().poses(0).input_sequence(), 1U);
}

TEST_F(Restart, AFileCutAnywhereGivesWayToTheOneBefore) {
  film_and_kill();
  start();
  writer->run_round(true);
  kill();
  const auto whole = logs;
  ASSERT_EQ(whole.size(), 2U);
  const std::size_t size = whole.back().second.size();
  for (const std::size_t cut : {std::size_t{0}, size / 2, size - 900, size - 300, size}) {
    logs = whole;
    logs.back().second.resize(cut);
    start();
    join();
    EXPECT_THAT(cameras(), ElementsAre("early", "late", "middle")) << cut;
    kill();
  }
  EXPECT_THAT(said(spdlog::level::warn), Contains(HasSubstr("cannot resume")));

  logs = {whole.back()};
  start();
  join();
  EXPECT_EQ(cameras().size(), 3U) << "a whole opening is enough";
}

TEST_F(Restart, DamageAnywhereCostsNoMoreThanItHits) {
  film_and_kill();
  const auto whole = logs;
  const std::size_t size = whole.back().second.size();
  for (std::size_t at = 0; at < size; at += size / 23) {
    logs = whole;
    logs.back().second.replace(at, 16, 16, '\x7f');
    start();
    join();
    EXPECT_THAT(cameras(), testing::IsSupersetOf({"early", "middle"})) << at;
    EXPECT_GE(describe().tick(), 130U) << at;
    run(2.5);
    expect_newest_log_to_verify();
    kill();
  }
  EXPECT_THAT(said(spdlog::level::warn), Contains(HasSubstr("only the intact part")));
}

TEST_F(Restart, AnotherBuildsLogGivesTheSameCamerasLevelAndPlaces) {
  const SetTarget walker{"hero", "path", {{"position", Vec3(0)}, {"destination", Vec3(99, 0, 0)}}};
  start({{"main", usual, {fence(20), walker, SetCamera{"tv", "chase", {{"target", "hero"}}}}}});
  join();
  run(8);
  const v1::Description before = describe();
  kill();
  LogParts log(logs.back().second);
  log.header.set_build("f00d");
  log.edit_checkpoint(50, [](v1::LogCheckpoint& saved) {
    saved.set_world("a layout of its own");
    saved.set_cameras("a layout of its own");
  });
  logs.back().second = log.write();

  wall = 20;  // That log now starts at 0.
  start();
  join();
  run(0.1);
  const v1::Description after = describe();
  EXPECT_EQ(after.level(), before.level());
  EXPECT_EQ(after.cameras(0).params().DebugString(), before.cameras(0).params().DebugString());
  EXPECT_GT(before.targets(0).position(0), 5);
  EXPECT_NEAR(after.targets(0).position(0), before.targets(0).position(0), 1);
  run(1);
  EXPECT_GT(describe().targets(0).position(0), after.targets(0).position(0) + 0.5);
  expect_newest_log_to_verify();
  EXPECT_THAT(said(spdlog::level::warn), ElementsAre(HasSubstr("another build")));
}

TEST_F(Restart, TheLogSaysWhatIsInARoomAndTheSceneHowItIsSet) {
  const auto scene = [](const std::string& room, const RoomSettings& settings) {
    return StartingRoom{room, settings, {SetCamera{"staged", "turntable"}}};
  };
  film_and_kill();
  start({scene("main", {.tick_rate = 30, .history = 9}), scene("new", usual)});
  join();
  EXPECT_THAT(cameras(), ElementsAre("early", "late", "middle"));
  EXPECT_EQ(describe().tick_rate(), 10U);
  EXPECT_EQ(describe().history(), 9);
  EXPECT_THAT(said(spdlog::level::warn), ElementsAre(HasSubstr("tick rate of 10, not 30")));
  join("new");
  EXPECT_THAT(cameras(), ElementsAre("staged"));
}

TEST_F(Restart, ARoomKeepsItsSpectatorDelayUntilASceneGivesAnother) {
  const auto scene = [&](const std::string& room, Seconds delay) {
    return StartingRoom{.name = room, .settings = usual, .spectators = {.delay = delay}};
  };
  const auto delay_in = [&](const std::string& room) {
    join(room);
    return service->rooms().all().at(room).gallery().rules().delay;
  };
  start({scene("main", 3), scene("busy", 4), scene("empty", 5), scene("edited", 6)});
  join("busy");
  add_camera("tv");
  run(1);
  kill();
  for (int restarts = 0; restarts < 2; ++restarts) {
    start({scene("main", 0), scene("edited", 2)});
    EXPECT_EQ(delay_in("main"), 3);
    EXPECT_EQ(delay_in("busy"), 4);
    EXPECT_EQ(delay_in("edited"), 2);
    EXPECT_EQ(delay_in("new"), 0);
    EXPECT_EQ(delay_in("empty"), 5);
    service->disconnect(client.id, now);
    ASSERT_FALSE(service->rooms().directory().is_open("empty"));
    EXPECT_EQ(delay_in("empty"), 5);
    run(3);
    kill();
  }
}

TEST_F(Restart, SpectatorsGetBackSteeredCamerasAndHistoryOnceTheLastTickIsOld) {
  constexpr double kPace = 2;
  const SetTarget walker{
      "hero", "path", {{"position", Vec3(0)}, {"destination", Vec3(99, 0, 0)}, {"speed", kPace}}};
  const SetCamera behind{
      "behind", "follow", {{"target", "hero"}, {"smoothing", 0.0}, {"delay", 6.0}}};
  start({{.name = "main",
          .settings = usual,
          .actions = {walker, behind, SetCamera{"free", "fly", {{"delay", 2.5}}}},
          .spectators = {.delay = 2}}});
  join();
  ask(R"({"input":{"camera":"free","sequence":1,"move":[0,0,1]}})");
  run(9);
  ask(R"({"event":{"kind":"goal"}})");
  run(1);
  const v1::Frame last = client.frames.back();
  ASSERT_LT(last.poses(1).position(2), -0.5);
  stop();

  start();
  service->set_access({.anonymous = Role::Spectator});
  join();
  client.frames.clear();
  run(1.9);
  EXPECT_THAT(client.frames, IsEmpty());
  EXPECT_EQ(ask(R"({"getTimeline":{}})").timeline().events_size(), 0);
  run(0.6);
  ASSERT_THAT(client.frames, testing::Not(IsEmpty()));
  const v1::Frame& again = client.frames.back();
  ASSERT_EQ(again.poses_size(), 2);
  const Seconds since = again.poses(0).time() - last.poses(0).time();
  EXPECT_NEAR(since, 2.5, 0.11);
  EXPECT_NEAR(again.poses(0).position(0), last.poses(0).position(0) + (kPace * since), 1e-3);
  EXPECT_NEAR(again.poses(1).position(2), last.poses(1).position(2), 1e-3);
  EXPECT_EQ(ask(R"({"getTimeline":{}})").timeline().events_size(), 1);
}

TEST_F(Restart, OnlyRoomsThatWereOpenComeBackButAnEmptyOneKeepsItsTime) {
  start();
  join("forgotten");
  add_camera("tv");
  run(1);
  stop();
  start({}, false);
  for (const char* room : {"kept", "closed"}) {
    join(room);
    add_camera("tv");
  }
  run(1);
  ask(R"({"removeCamera":{"name":"tv"}})");
  service->disconnect(client.id, now);
  join("empty");
  run(4);
  kill();

  start();
  join();
  EXPECT_THAT(describe().rooms(), ElementsAre("kept", "main"));
  run(5);
  join("empty");
  run(0.1);
  EXPECT_NEAR(static_cast<double>(describe().tick()), 91, 1);
}

TEST_F(Restart, LaterFilesAndSavesOfAResumedRoomVerify) {
  options.rotate_seconds = 3;
  film_and_kill();
  const std::size_t old_files = logs.size();
  start();
  join();
  run(4);
  ask(R"({"record":{"action":"SAVE"}})");
  run(3);
  stop();
  ASSERT_EQ(logs.size(), old_files + 3);
  for (; logs.size() > old_files; logs.pop_back()) {
    expect_newest_log_to_verify();
  }
}

}  // namespace
}  // namespace camrig
