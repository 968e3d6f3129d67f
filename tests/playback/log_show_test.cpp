// A log played in memory, a tick at a time. tests/e2e/test_playback.py plays one through sockets.
#include "playback/log_show.h"

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include "camrig/v1/camrig.pb.h"
#include "replay/log_parts.h"

namespace camrig {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

constexpr Seconds kTick = 0.1;
constexpr Tick kLastTick = 300;
constexpr Metres kSpeed = 2;

// It is at the hero's x, whatever the speed.
SetCamera tracker(const std::string& name, Seconds delay = 0) {
  return {.name = name,
          .rig = "follow",
          .params = {
              {"target", "hero"}, {"offset", Vec3(0, 5, 10)}, {"smoothing", 0}, {"delay", delay}}};
}

// Ticks 1 to 300 at 10 Hz, but for 101 to 119. The hero runs along +X. Camera "side" tracks it, and
// cuts to a greater height in tick 60, and replays from 14 s for a second from tick 265. Camera
// "late" exists from tick 200 to 249.
std::string record_run(const RecordOptions& options) {
  Disk disk;
  {
    Recorder recorder = disk.recorder(options);
    RecordedRoom live(recorder, "main", {.tick_rate = 10, .history = 20});
    live.apply(tracker("side"));
    for (Tick tick = 1; tick <= kLastTick; tick = tick == 100 ? 120 : tick + 1) {
      const Seconds ahead = live.room().time_of(tick);
      const FeedTargets feed{.time = 100 + ahead,
                             .updates = {{.name = "hero", .position = {kSpeed * ahead, 0, 0}}}};
      EXPECT_TRUE(live.offer_at(ahead, feed));
      if (tick == 60) {
        live.apply(SetCamera{.name = "side", .params = {{"offset", Vec3(0, 9, 10)}}, .cut = true});
      } else if (tick == 200) {
        live.apply(tracker("late", 3));
      } else if (tick == 250) {
        live.apply(RemoveCamera{"late"});
      } else if (tick == 265) {
        live.apply(SetPlayhead{.camera = "side", .time = 14, .speed = 0.5, .duration = 0.5});
      }
      live.step(tick - live.room().tick());
    }
  }
  return disk.files().back();
}

const std::string& recorded_run() {
  static const std::string log = record_run({});
  return log;
}

class PlayedLog : public testing::Test {
 protected:
  void SetUp() override { play(recorded_run(), RerunScope::World); }

  void play(const std::string& log, RerunScope scope) {
    std::unique_ptr<LogPlayer> player = player_of(log, scope).value();
    Survey survey = survey_log(*player, scope, {0, kLastTick}).value();
    show = LogShow::open(std::move(player), std::move(survey)).value();
  }

  v1::Playback ask(const std::string& json) {
    v1::SetPlayback request;
    EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &request).ok()) << json;
    v1::Playback reply;
    EXPECT_TRUE(show->set_playback(request, reply)) << json;
    return reply;
  }

  Result<> offer(const Action& action) {
    return show->apply({action, 1, static_cast<double>(tick) * kTick});
  }
  void apply(const Action& action) { ASSERT_EQ(error_of(offer(action)), "no error"); }

  // The camera's pose in the next tick.
  Pose next(const std::string& camera = "side") {
    show->step(tick++);
    const Pose* pose = show->pose_of(camera);
    EXPECT_NE(pose, nullptr) << camera;
    return pose != nullptr ? *pose : Pose();
  }

  void expect_times(const std::vector<Seconds>& expected, const std::string& camera = "side") {
    std::vector<Seconds> times;
    while (times.size() < expected.size()) {
      times.push_back(next(camera).time);
    }
    EXPECT_THAT(times, Pointwise(DoubleNear(1e-9), expected));
  }

  std::vector<std::string> posed() {
    show->step(tick++);
    std::vector<std::string> names;
    show->visit_poses([&](const std::string& name, const Pose&) { names.push_back(name); });
    return names;
  }

  std::unique_ptr<LogShow> show;
  Tick tick = 0;
};

TEST_F(PlayedLog, PosesMoveEvenlyAtAnySpeedAndSayHowFast) {
  for (const double speed : {0.1, 0.3, 1.0, 2.5}) {
    ask(fmt::format(R"({{"time":1,"speed":{}}})", speed));
    const Pose first = next();
    for (int turn = 1; turn <= 12; ++turn) {
      const Pose pose = next();
      EXPECT_NEAR(pose.time, 1 + (turn * speed * kTick), 1e-9);
      EXPECT_NEAR(pose.position.x, kSpeed * pose.time, 1e-6);
      EXPECT_NEAR(pose.velocity.x, kSpeed * speed, 1e-5);
      EXPECT_NEAR(pose.source_time.value(), 100 + pose.time, 1e-6);
      EXPECT_EQ(pose.rate, speed);
      EXPECT_EQ(pose.cut, first.cut);
    }
  }
}

TEST_F(PlayedLog, SlowMotionNeverBlendsAcrossACut) {
  ask(R"({"time":5.9,"speed":0.25})");
  const Pose before = next();
  for (int turn = 0; turn < 3; ++turn) {
    const Pose pose = next();
    EXPECT_EQ(pose.position, before.position);
    EXPECT_EQ(pose.cut, before.cut);
  }
  const Pose after = next();
  EXPECT_NEAR(after.position.y, 9, 1e-9);
  EXPECT_EQ(after.cut, before.cut + 1);
  EXPECT_EQ(after.velocity, Vec3(0));
}

TEST_F(PlayedLog, AStepPausesOnATickAndOnlyOneBackIsACut) {
  ask(R"({"time":2,"speed":0.5})");
  expect_times({2, 2.05});
  const std::uint32_t cut = show->pose_of("side")->cut;
  EXPECT_TRUE(ask(R"({"step":1})").paused());
  expect_times({2.1, 2.1});
  EXPECT_EQ(next().cut, cut);
  ask(R"({"step":-3})");
  expect_times({1.8, 1.8});
  EXPECT_EQ(next().cut, cut + 1);
  EXPECT_DOUBLE_EQ(ask(R"({"step":-2147483648})").time(), 0.1);
  EXPECT_DOUBLE_EQ(ask(R"({"step":2147483647})").time(), 30);
}

TEST_F(PlayedLog, ManySeeksInOneTickAreOneCut) {
  const std::uint32_t cut = next().cut;
  for (const int time : {25, 3, 18, 7}) {
    ask(fmt::format(R"({{"time":{}}})", time));
  }
  const Pose pose = next();
  EXPECT_DOUBLE_EQ(pose.time, 7);
  EXPECT_EQ(pose.cut, cut + 1);
}

TEST_F(PlayedLog, AGapIsCutAcrossEitherWay) {
  const Timeline timeline = show->timeline("side");
  ASSERT_EQ(timeline.gaps.size(), 1);
  EXPECT_EQ(std::pair(timeline.gaps[0].start, timeline.gaps[0].end), std::pair(10.0, 12.0));
  ask(R"({"time":9.9,"speed":0.5})");
  expect_times({9.9, 9.95, 10});
  const std::uint32_t cut = show->pose_of("side")->cut;
  expect_times({12, 12.05});
  EXPECT_EQ(next().cut, cut + 1);
  ask(R"({"step":-2})");
  expect_times({10});
  EXPECT_DOUBLE_EQ(ask(R"({"time":10.3})").time(), 12);
}

TEST_F(PlayedLog, TheLastTickIsShownBeforeItLoopsOrPauses) {
  ask(R"({"time":29.5,"speed":3,"loop":true})");
  expect_times({29.5, 29.8, 30, 0.1, 0.4});
  ask(R"({"time":29.5,"loop":false})");
  expect_times({29.5, 29.8, 30, 30});
  EXPECT_TRUE(ask("{}").paused());
}

TEST_F(PlayedLog, ACameraHasPosesOnlyWhileItExistedAndItsTargetsComeWithThem) {
  EXPECT_THAT(posed(), ElementsAre("side"));
  EXPECT_TRUE(show->check_camera("late"));
  EXPECT_THAT(error_of(offer(tracker("late"))), HasSubstr("is the log's own"));
  ask(R"({"time":20.1})");
  const Pose pose = next("late");
  EXPECT_NEAR(pose.time, 17.1, 1e-9);
  const Track& hero = *show->world().targets().tracks().find("hero");
  EXPECT_NEAR(hero.at(pose.time).value().position.x, kSpeed * 17.1, 1e-6);
  ask(R"({"time":25})");
  EXPECT_THAT(posed(), ElementsAre("side"));
}

TEST_F(PlayedLog, RecordedPosesAreShownWhateverTheRigsWouldDo) {
  LogParts parts(recorded_run());
  parts.edit_poses(30, [](v1::Frame& frame) { frame.mutable_poses(0)->set_position(1, 77); });
  play(parts.write(), RerunScope::World);
  ask(R"({"time":3})");
  EXPECT_EQ(next().position.y, 77);
}

TEST_F(PlayedLog, AMalformedPoseIsDamage) {
  LogParts parts(recorded_run());
  parts.edit_poses(30, [](v1::Frame& frame) { frame.mutable_poses(0)->clear_orientation(); });
  const auto player = player_of(parts.write(), RerunScope::World).value();
  EXPECT_THAT(error_of(survey_log(*player, RerunScope::World, {0, kLastTick})),
              HasSubstr("damaged: in the poses of tick 30"));
}

TEST_F(PlayedLog, WithoutPosesItsCamerasAreRunAgainToTheSameBits) {
  const auto watch = [&] {
    std::vector<Vec3> seen;
    for (const char* request : {R"({"time":22,"speed":0.4})", R"({"time":5.5,"speed":2})"}) {
      ask(request);
      for (int turn = 0; turn < 6; ++turn) {
        seen.push_back(next().position);
      }
    }
    return seen;
  };
  const std::vector<Vec3> recorded = watch();
  play(record_run({.with_poses = false}), RerunScope::Cameras);
  EXPECT_EQ(watch(), recorded);
}

TEST_F(PlayedLog, AGuestReadsFarBehindASeekFromItsFirstTick) {
  ask(R"({"time":29,"paused":true})");
  next();
  apply(tracker("mine", 15));
  EXPECT_NEAR(next("mine").position.x, kSpeed * 14, 1e-6);
  ask(R"({"time":17})");
  EXPECT_NEAR(next("mine").position.x, kSpeed * 2, 1e-6);
  EXPECT_THAT(posed(), ElementsAre("mine", "side"));
  apply(RemoveCamera{"mine"});
  EXPECT_THAT(posed(), ElementsAre("side"));
}

TEST_F(PlayedLog, AGuestKeepsTimeWithTheLogsCamerasAtAnySpeed) {
  apply(tracker("mine"));
  for (const double speed : {0.3, 1.0, 4.0}) {
    ask(fmt::format(R"({{"time":13,"speed":{}}})", speed));
    const std::uint32_t cut = next("mine").cut;
    for (int turn = 1; turn <= 8; ++turn) {
      const Pose pose = next("mine");
      EXPECT_NEAR(pose.time, 13 + (turn * speed * kTick), 1e-9);
      EXPECT_NEAR(pose.position.x, kSpeed * pose.time, 1e-6);
      EXPECT_NEAR(pose.rate, speed, 1e-9);
      EXPECT_EQ(pose.cut, cut);
      EXPECT_FALSE(pose.replay);
    }
  }
}

TEST_F(PlayedLog, AGuestsPlayheadRunsInAPauseAndEndsWithASeek) {
  apply(tracker("mine"));
  next();
  // The seek has not been shown yet, and the hero's stamp is from long before it.
  ask(R"({"time":28,"paused":true})");
  apply(SetPlayhead{.camera = "mine", .source_time = 114, .speed = -2});
  for (const Seconds time : {14.0, 13.8, 13.6}) {
    const Pose pose = next("mine");
    EXPECT_NEAR(pose.time, time, 1e-5);
    EXPECT_NEAR(pose.position.x, kSpeed * time, 1e-4);
    EXPECT_TRUE(pose.replay);
  }
  EXPECT_DOUBLE_EQ(next().time, 28);

  ask(R"({"time":29})");
  expect_times({29, 29}, "mine");
  EXPECT_FALSE(next("mine").replay);
  ask(R"({"time":5})");
  apply(SetPlayhead{.camera = "mine", .back = 0.2});
  expect_times({4.8, 4.9, 5, 5}, "mine");
  EXPECT_THAT(error_of(offer(SetPlayhead{.camera = "side", .back = 1})),
              HasSubstr("is the log's own"));
}

TEST_F(PlayedLog, ARecordedReplayIsShownAsOneAndLeftOutOfTheTimeline) {
  ask(R"({"time":27})");
  const Pose pose = next();
  EXPECT_TRUE(pose.replay);
  EXPECT_EQ(pose.rate, 0.5);
  const Track& hero = *show->world().targets().tracks().find("hero");
  EXPECT_NEAR(hero.at(pose.time).value().position.x, kSpeed * 14.25, 1e-6);
  std::vector<Seconds> cuts;
  for (const CutMark& cut : show->timeline("side").cuts) {
    cuts.push_back(cut.time);
  }
  EXPECT_THAT(cuts, ElementsAre(6, 12));
}

TEST_F(PlayedLog, AGuestDirectorRunsTheLogsCamerasWithTheSettingsOfTheTime) {
  ask(R"({"time":3})");
  next();
  apply(SetCamera{.name = "mine", .rig = "director", .params = {{"take", "side"}}});
  EXPECT_NEAR(next("mine").position.y, 5, 1e-9);
  EXPECT_THAT(posed(), ElementsAre("mine", "side"));
  EXPECT_EQ(show->camera_count(), 2);
  ask(R"({"time":8})");
  const Pose pose = next("mine");
  EXPECT_NEAR(pose.position.y, 9, 1e-9);
  EXPECT_NEAR(pose.position.x, kSpeed * pose.time, 1e-6);
  EXPECT_THAT(error_of(offer(SetCamera{.name = "mine", .params = {{"take", "late"}}})),
              HasSubstr("does not exist at this time"));
}

}  // namespace
}  // namespace camrig
