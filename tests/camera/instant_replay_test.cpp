// Where a playhead goes when it is told, and what particular rigs do there.
#include "camera/edit.h"
#include "camera/on_screen.h"
#include "room/outline.h"

namespace camrig::test {
namespace {

constexpr Seconds kReplayTick = 0.05;

// The camera rides a hero who is at x = t, half a second late, in a room that keeps 8 s.
class Replaying : public testing::Test {
 protected:
  Replaying() {
    studio.target(cruising({1, 0, 0}));
    ride("cam");
    studio.run_to(10);
  }

  void ride(const std::string& name) {
    studio.camera("follow", {{"offset", Vec3(0)}, {"smoothing", 0}, {"delay", 0.5}}, name);
  }

  // Each shows the hero at its own time, and they go evenly from `from` at `speed`.
  static void expect_run(const std::vector<Pose>& poses, Seconds from, double speed,
                         bool replay = true) {
    ASSERT_FALSE(poses.empty());
    for (Seconds time = from; const Pose& pose : poses) {
      ASSERT_NEAR(pose.time, time, 1e-9);
      ASSERT_NEAR(pose.position.x, time, 1e-9);
      ASSERT_NEAR(pose.rate, speed, 1e-9);
      ASSERT_EQ(pose.replay, replay);
      ASSERT_EQ(pose.cut, poses.front().cut);
      time += speed * kReplayTick;
    }
  }

  void expect_live() {
    const Seconds from = studio.next_time() - 0.5;
    expect_run(studio.run_for(0.2), from, 1, false);
  }

  Result<> ask(SetPlayhead playhead) {
    playhead.camera = "cam";
    return studio.apply(std::move(playhead));
  }

  Studio studio{RoomSettings{.tick_rate = 20, .history = 8}};
};

TEST_F(Replaying, AJumpBackIsACutAndOtherCamerasCarryOn) {
  ride("other");
  studio.cue({.back = 4});
  expect_run(studio.run_for(2), 5.55, 1);
  EXPECT_EQ(studio.pose().cut, 2U);
  EXPECT_NEAR(studio.pose("other").position.x, 11.5, 1e-9);
  EXPECT_FALSE(studio.pose("other").replay);

  studio.cue({.live = true});
  expect_live();
  EXPECT_EQ(studio.pose().cut, 3U);
}

TEST_F(Replaying, OnlyWhatIsNamedChangesAndSpeedAloneNeverCuts) {
  studio.cue({.speed = 0.25});
  expect_run(studio.run_for(2), 9.5125, 0.25);
  studio.cue({.speed = 0});
  expect_run(studio.run_for(1), 10, 0);
  studio.cue({.speed = -2});
  expect_run(studio.run_for(1), 9.9, -2);
  EXPECT_EQ(studio.pose().cut, 1U);
  studio.cue({.time = 12});
  expect_run(studio.run_for(0.5), 12, -2);
}

TEST_F(Replaying, TheNextReplayStartsAtFullSpeedWithNoEnd) {
  studio.cue({.back = 2, .speed = 0.5, .duration = 1});
  studio.tick();
  studio.cue({.live = true});
  studio.tick();
  studio.cue({.time = 5});
  expect_run(studio.run_for(3), 5, 1);
}

TEST_F(Replaying, ItIsLiveAgainWithNoCutWhenItCatchesUp) {
  studio.cue({.time = 7.55, .speed = 3});
  expect_run(studio.run_for(1), 7.55, 3);
  studio.tick();
  EXPECT_FALSE(studio.pose().replay);
  expect_live();
  EXPECT_EQ(studio.pose().cut, 2U);
}

TEST_F(Replaying, ADurationCountsActionEitherWayAndEndsWithACut) {
  studio.cue({.time = 6, .speed = 0.5, .duration = 1});
  expect_run(studio.run_for(1.05), 6, 0.5);
  studio.cue({.speed = 0});
  expect_run(studio.run_for(2), 6.5, 0);
  studio.cue({.speed = -1});
  expect_run(studio.run_for(0.5), 6.45, -1);
  expect_live();
  EXPECT_EQ(studio.pose().cut, 3U);
}

TEST_F(Replaying, AJumpWithoutADurationHasNoEnd) {
  studio.cue({.time = 6, .duration = 0.5});
  studio.tick();
  studio.cue({.time = 5});
  expect_run(studio.run_for(2), 5, 1);
}

TEST_F(Replaying, ItIsCarriedAlongAtTheOldestEndAndHoldsNoMoreHistoryThere) {
  studio.cue({.time = 3, .speed = 0});
  expect_run(studio.run_for(1), 3, 0);
  expect_run(studio.run_for(30), 3.05, 1);
  // The room keeps 2 s in hand, and a sample from before that.
  EXPECT_LE(studio.room().targets().tracks().find("hero")->size(), ((8 + 2) * 20) + 3);
}

TEST_F(Replaying, ATimeJustOutsideTheHistoryMeansItsNearerEnd) {
  studio.cue({.time = 1});
  expect_run(studio.run_for(0.2), 2.05, 1);
  studio.cue({.time = 12, .speed = 0});
  expect_run(studio.run_for(0.2), 9.75, 0);
}

TEST_F(Replaying, ARefusalNamesItsCauseAndChangesNothing) {
  EXPECT_TRUE(refused(ask({.back = 9}), "back", "history of 8 s"));
  EXPECT_TRUE(refused(ask({.back = -1}), "back", "0 or more"));
  EXPECT_TRUE(refused(ask({.time = 100, .speed = 0}), "time", "from 2.00 to 10.00"));
  EXPECT_TRUE(refused(ask({.time = std::nan("")}), "time", "finite"));
  EXPECT_TRUE(refused(ask({.back = 1, .speed = 65}), "speed", "from -64 to 64"));
  EXPECT_TRUE(refused(ask({.back = 1, .duration = 0}), "duration", "above 0"));
  EXPECT_TRUE(refused(ask({.live = true, .speed = 2}), "live", "no speed"));
  EXPECT_TRUE(refused(ask({.source_time = 5}), "", "no feeder has sent a time"));
  EXPECT_EQ(studio.apply(SetPlayhead{.camera = "can"}).error().code, ErrorCode::NotFound);
  expect_live();
  studio.set({{"delay", 8}});
  EXPECT_TRUE(refused(ask({.back = 1}), "", "nothing to replay"));
}

TEST_F(Replaying, ARequestThatNamesNothingLeavesItLive) {
  studio.cue({});
  expect_live();
  studio.cue({.live = true});
  expect_live();
  EXPECT_EQ(studio.pose().cut, 1U);
}

TEST_F(Replaying, ASourceTimeIsFoundThoughItsClockHasDrifted) {
  studio.stop_feeding();
  while (studio.next_time() < 17) {
    const Seconds time = studio.next_time();
    studio.must(FeedTargets{.time = 500 + (1.002 * time), .updates = {{"hero", {time, 0, 0}}}});
    studio.tick();
  }
  studio.cue({.source_time = 500 + (1.002 * 11), .speed = 0});
  studio.tick();
  EXPECT_NEAR(studio.pose().source_time.value_or(0), 500 + (1.002 * 11), 1e-5);
  EXPECT_NEAR(studio.pose().position.x, 11, 1e-5);
}

TEST_F(Replaying, ATargetThatHasBeenRemovedIsThereInThePast) {
  studio.stop_feeding();
  studio.must(RemoveTarget{"hero"});
  EXPECT_EQ(studio.pose_at(12).status, PoseStatus::TargetLost);
  studio.cue({.time = 8});
  expect_run(studio.run_for(1), 8, 1);
  EXPECT_EQ(studio.pose().status, PoseStatus::Tracking);
}

TEST_F(Replaying, AnOutlineOfTheRoomTakesTheReplayUpWhereItIs) {
  ride("twin");
  studio.cue({.time = 5, .speed = -0.5, .duration = 2});
  studio.run_for(1.05);
  const Command last = outline_of(studio.room()).back();
  SetPlayhead resumption = std::get<SetPlayhead>(last.action);
  resumption.camera = "twin";
  studio.cue(resumption);
  while (studio.next_time() < 15) {
    studio.tick();
    ASSERT_NEAR(studio.pose("twin").time, studio.pose().time, 1e-9);
  }
  EXPECT_FALSE(studio.pose("twin").replay);
}

TEST_F(Replaying, ACameraFromElsewhereCanBeSteppedAtAnyPresent) {
  Cameras guests;
  const Params riding{{"target", "hero"}, {"offset", Vec3(0)}, {"smoothing", 0}, {"delay", 0}};
  ASSERT_TRUE(studio.room().apply_to_cameras({SetCamera{"guest", "follow", riding}}, guests));
  Surroundings room = studio.room().surroundings(guests);
  room.present.time = 7;
  for (const double speed : {1.0, 0.1, 0.0, -3.0}) {
    room.now += kReplayTick;
    room.present = {room.present.time + (speed * kReplayTick), speed * kReplayTick};
    StateHash hash;
    guests.step(room, hash);
    expect_run({*guests.pose_of("guest")}, room.present.time, speed, false);
  }
  EXPECT_EQ(guests.pose_of("guest")->cut, 1U);
}

TEST(Frozen, TheUserOrbitsTheSubjectAtOnce) {
  Studio studio;
  studio.target(cruising({8, 0, 0}));
  studio.camera("orbit", {{"distance", 6}, {"elevation", 0}, {"look_smoothing", 0}});
  studio.input({});
  const Vec3 hero = studio.pose_at(2).time * Vec3{8, 0, 0};
  studio.cue({.speed = 0});
  studio.drive([](Seconds t) { return InputState{.look_degrees = {45 * (t - 2), 0}}; });
  const std::vector<Pose> poses = studio.run_for(4);
  EXPECT_LT(peak(poses, [&](const Pose& pose) { return off_centre(pose, hero); }), 1e-3);
  // It trailed the hero by 2.4 m, and has closed that gap so as to go round on a circle.
  EXPECT_TRUE(near(poses.back().position, hero + Vec3{0, 0, -6}, 1e-3));
  EXPECT_EQ(poses.back().cut, 1U);
}

TEST(Frozen, ATurntableGoesOnRoundIt) {
  Studio studio;
  studio.target(cruising({8, 0, 0}));
  studio.camera("turntable", {{"distance", 6}, {"elevation", 0}, {"spin", 30}});
  studio.run_to(2);
  studio.cue({.speed = 0});
  EXPECT_TRUE(near(studio.pose_at(6).position, {16, 0, -6}, 1e-3));
}

Value::List ten_metres_in_ten_seconds() {
  return {Params{{"time", 0}, {"position", Vec3{0, 0, 5}}},
          Params{{"time", 10}, {"position", Vec3{10, 0, 5}}}};
}

TEST(Frozen, AKeyedMoveIsPartOfTheActionUnlessItIsFiredInTheReplay) {
  Studio studio(20);
  studio.target(standing());
  studio.camera("keyframes", {{"keys", ten_metres_in_ten_seconds()}});
  const Pose at_two = studio.pose_at(2);
  const Pose at_three = studio.pose_at(3);
  studio.run_to(5);
  studio.cue({.time = 2, .speed = 0});
  EXPECT_TRUE(near(studio.pose_at(6).position, at_two.position));
  studio.must(SetCamera{.name = "cam", .params = {{"fire", true}}, .cut = true});
  EXPECT_TRUE(near(studio.run_for(3).back().position, at_three.position));
  EXPECT_EQ(studio.pose().time, 2);
}

TEST(Reversed, ForesightLooksIntoThePastSoThereIsStillNoLag) {
  for (const Params& subject :
       {Params{{"target", "hero"}}, {{"targets", Value::List{"hero"}}, {"target", Value()}}}) {
    Studio studio;
    studio.target(cruising({10, 0, 0}));
    Params params{{"offset", Vec3(0)}, {"smoothing", 0.2}, {"foresight", 1.5}};
    params.insert(subject.begin(), subject.end());
    studio.camera("follow", params);
    studio.run_to(7);
    studio.cue({.speed = -1});
    const Pose pose = studio.run_for(2).back();
    EXPECT_NEAR(pose.time, 3.5, 1e-9);
    EXPECT_NEAR(pose.position.x, 35, 0.01);
  }
}

// Ten seconds of a subject at 10 m/s, and then two of it reversed.
std::pair<std::vector<Pose>, std::vector<Pose>> there_and_back(Seconds foresight) {
  Studio studio;
  studio.target(circling(30, 20));
  studio.camera("follow", {{"smoothing", 0.4}, {"foresight", foresight}});
  std::vector<Pose> live = studio.run_to(10);
  studio.cue({.speed = -1});
  return {std::move(live), studio.run_for(2)};
}

TEST(Reversed, ACameraWithForesightRetracesItsPath) {
  const auto takes = there_and_back(3);
  const auto stray = [&](const Pose& pose) {
    return glm::distance(pose.position, pose_showing(takes.first, pose.time).position);
  };
  EXPECT_LT(peak(takes.second, stray), 0.05);
}

TEST(Reversed, ACameraThatTrailsDoesNotLurchOnTheOldWay) {
  EXPECT_LT(speed_of(there_and_back(0).second.front()), 1);
}

TEST(Reversed, AGroupTakesBackAMemberThatLeft) {
  Studio studio(20);
  studio.target(standing());
  studio.target(standing({20, 0, 0}), "mate");
  studio.camera("follow", {{"targets", Value::List{"hero", "mate"}},
                           {"target", Value()},
                           {"offset", Vec3(0)},
                           {"smoothing", 0}});
  studio.run_to(6);
  studio.stop_feeding("mate");
  studio.must(RemoveTarget{"mate"});
  EXPECT_NEAR(studio.pose_at(10).position.x, 0, 1e-9);
  studio.cue({.speed = -1});
  const std::vector<Pose> poses = studio.run_for(8);
  EXPECT_NEAR(pose_showing(poses, 6.5).position.x, 0, 1e-9);
  EXPECT_NEAR(poses.back().position.x, 10, 1e-9);
  EXPECT_LT(peak(poses, speed_of), 30) << "a jump would be 200 m/s";
  EXPECT_EQ(poses.back().cut, 1U);
}

TEST(Reversed, ATripodLeadsItsSubjectTheWayThatItIsSeenToGo) {
  Studio studio;
  const Motion hero = circling(20, 30);
  studio.target(hero);
  bare_tripod(studio, {{"aim.lead", 0.3}});
  const auto across = [&](const Pose& pose) { return on_screen(pose, hero(pose.time).position).x; };
  const double forwards = across(studio.pose_at(6));
  studio.cue({.speed = -1});
  EXPECT_GT(forwards, 0.02);
  EXPECT_NEAR(across(studio.run_for(4).back()), -forwards, 1e-3);
}

// A director of camera "a", on a runner, and "b", on someone who stands far off.
class ReplayGallery : public testing::Test {
 protected:
  ReplayGallery() {
    studio.target(cruising({0, 0, -6}), "runner");
    studio.target(standing({-300, 0, 0}), "post");
    studio.camera("follow", {{"target", "runner"}, {"smoothing", 0}}, "a");
    studio.camera("follow", {{"target", "post"}}, "b");
    direct(
        studio,
        {{"sources", Value::List{"a", "b"}}, {"foresight", 3}, {"min_shot", 2}, {"max_shot", 4}});
  }

  // By the default offset of `follow`.
  static Vec3 runner_camera_at(Seconds time) { return {0, 5, 10 - (6 * time)}; }

  Studio studio{20};
};

TEST_F(ReplayGallery, SentBackItDirectsThePastAgainAndIsOnAnEventInTime) {
  run_to_event(studio, 8, {.kind = "goal", .subject = "post"});
  studio.run_to(20);
  studio.cue({.time = 3, .speed = 0.5});
  const std::vector<Pose> poses = studio.run_for(12);
  EXPECT_EQ(pose_showing(poses, 7.5).direction->event, "goal");
  for (const Pose& pose : poses) {
    ASSERT_TRUE(near(pose.position, pose.direction->source == "a" ? runner_camera_at(pose.time)
                                                                  : Vec3{-300, 5, 10}));
  }
  EXPECT_FALSE(studio.pose("a").replay);
}

TEST_F(ReplayGallery, HoweverFastTheActionNoShotIsShorterOnTheScreen) {
  studio.run_to(55);
  studio.cue({.time = 1, .speed = 5});
  const std::vector<Pose> poses = studio.run_for(10);
  const std::vector<Pose> shots = shots_of(poses);
  ASSERT_GE(shots.size(), 2U);
  for (std::size_t shot = 1; shot < shots.size(); ++shot) {
    EXPECT_GE((shots[shot].time - shots[shot - 1].time) / 5, 2 - 1e-6);
  }
}

TEST_F(ReplayGallery, FrozenOrReversedItStaysOnItsShot) {
  const Pose live = studio.pose_at(30);
  for (const double speed : {0.0, -1.0}) {
    studio.cue({.speed = speed});
    EXPECT_EQ(studio.run_for(10).back().cut, live.cut);
  }
}

TEST_F(ReplayGallery, ASourcesReplayGoesOnAirOnlyWhileItIsTaken) {
  studio.run_to(10);
  studio.cue({.camera = "a", .time = 2, .speed = 0.5, .duration = 3});
  for (const Pose& pose : studio.run_for(4)) {
    ASSERT_FALSE(pose.replay);
    ASSERT_TRUE(pose.direction->source != "a" || near(pose.position, runner_camera_at(pose.time)));
  }
  const std::uint32_t cuts = studio.pose().cut;
  studio.set({{"take", "a"}, {"take_blend", 1}});
  for (const Pose& pose : studio.run_for(2)) {
    ASSERT_TRUE(pose.replay && pose.rate == 0.5 && pose.time < 5);
    ASSERT_TRUE(near(pose.position, runner_camera_at(pose.time)));
    ASSERT_EQ(pose.cut, cuts + 1);
  }
  const Pose after = studio.pose_at(17);
  EXPECT_FALSE(after.replay);
  EXPECT_TRUE(near(after.position, runner_camera_at(14)));
  EXPECT_EQ(after.cut, cuts + 2);
}

}  // namespace
}  // namespace camrig::test
