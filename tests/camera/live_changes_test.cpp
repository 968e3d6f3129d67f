// Changing a camera while it runs: transitions, the playhead and `enabled`.
#include "support/studio.h"

namespace camrig::test {
namespace {

// The largest change of velocity from one tick to the next, starting from `before`.
double sharpest_kink(Pose before, const std::vector<Pose>& poses) {
  double most = 0;
  for (const Pose& pose : poses) {
    most = std::max(most, glm::distance(pose.velocity, before.velocity));
    before = pose;
  }
  return most;
}

TEST(Transition, AChangedParameterDecaysAsASpringWithNoCut) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"distance", 5}});
  studio.run_to(1);
  studio.set({{"distance", 15}, {"lens.fov", 40}});
  for (const Pose& pose : studio.run_to(3)) {
    const double left = (1 + (6 * (pose.time - 1))) * std::exp(-6 * (pose.time - 1));
    ASSERT_NEAR(glm::length(pose.position), 15 - (10 * left), 1e-9);
    ASSERT_NEAR(pose.fov_degrees, 40 + (20 * left), 1e-9);
    ASSERT_EQ(pose.cut, 1);
  }
}

TEST(Transition, ABlendIsASmoothstepThatEndsOnTime) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"distance", 5}, {"transition.style", "blend"}, {"transition.time", 2}});
  studio.run_to(1);
  studio.set({{"distance", 15}});
  for (const Pose& pose : studio.run_to(4)) {
    const double u = std::min((pose.time - 1) / 2, 1.0);
    ASSERT_NEAR(glm::length(pose.position), 5 + (10 * u * u * (3 - (2 * u))), 1e-9);
  }
}

TEST(Transition, ACutIsShownAtOnceAndCounted) {
  Studio studio;
  studio.target(standing());
  studio.camera("chase");
  studio.run_to(1);
  studio.must(SetCamera{.name = "cam", .params = {{"distance", 20}}, .cut = true});
  studio.tick();
  EXPECT_TRUE(near(studio.pose().position, {0, 2, 20}));
  EXPECT_EQ(studio.pose().cut, 2);
  EXPECT_EQ(speed_of(studio.pose()), 0);

  studio.set({{"transition.style", "cut"}, {"height", 9}});
  studio.tick();
  EXPECT_TRUE(near(studio.pose().position, {0, 9, 20}));
  EXPECT_EQ(studio.pose().cut, 3);
}

TEST(Transition, FromFrontToBackOfAWobblingTargetItKeepsToOneSideLevelAndOnTheSubject) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{}, turn_about(kUp, 4 * std::sin(20 * t))}; });
  studio.camera("orbit", {{"azimuth", 180}, {"transition.style", "blend"}, {"smoothing", 0}});
  studio.run_to(1);
  studio.camera("chase");
  const double side = studio.pose_at(1.3).position.x;
  for (const Pose& pose : studio.run_to(1.8)) {
    ASSERT_GT(pose.position.x * side, 0);
    ASSERT_GT(glm::length(pose.position), 5.9);
    ASSERT_LT(off_centre(pose, {}), 1e-6);
    ASSERT_NEAR((pose.orientation * kRight).y, 0, 1e-9);
  }
}

// With continuous velocity, the change in a tick shrinks with the tick. A kink would not.
TEST(Transition, SwitchingBackAndForthMidBlendKeepsVelocityContinuous) {
  const auto kink_at = [](std::uint32_t rate, double speed, const char* style) {
    Studio studio(rate);
    studio.target(cruising({speed, 0, 0}));
    studio.camera("chase", {{"transition.style", style}});
    double most = 0;
    for (int turn = 0; turn < 12; ++turn) {
      const Pose before = studio.pose_at(3 + (0.3 * turn));
      studio.camera(turn % 2 == 0 ? "follow" : "chase");
      const std::vector<Pose> poses = studio.run_to(3.3 + (0.3 * turn));
      most = std::max(most, sharpest_kink(before, poses));
      EXPECT_LT(peak(poses, [&](const Pose& p) { return off_centre(p, {speed * p.time, 0, 0}); }),
                1e-6);
    }
    EXPECT_EQ(studio.pose().cut, 1);
    return most;
  };
  for (const char* style : {"decay", "blend"}) {
    for (const double speed : {0.0, 30.0}) {
      EXPECT_LT(kink_at(960, speed, style), kink_at(60, speed, style) / 8) << style << speed;
    }
  }
}

TEST(Transition, ANewTargetIsReachedWithNoPop) {
  Studio studio(240);
  studio.target(cruising({30, 0, 0}));
  studio.target(standing({90, 0, -20}), "villain");
  studio.camera("follow");
  const Pose before = studio.pose_at(3);
  studio.set({{"target", "villain"}});
  EXPECT_LT(sharpest_kink(before, studio.run_to(8)), 8) << "stopping dead would be 30";
  EXPECT_TRUE(near(studio.pose().position, {90, 5, -10}));
  EXPECT_EQ(studio.pose().cut, 1);
}

TEST(Transition, ASliderDraggedEveryTickIsFollowedAndNotFrozen) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"distance", 5}});
  for (int tick = 0; tick <= 180; ++tick) {
    studio.set({{"distance", 5 + (tick / 60.0)}});
    studio.tick();
  }
  EXPECT_NEAR(glm::length(studio.pose().position), 8 - (1.0 / 3), 0.02) << "lag of time / 3";
}

TEST(Transition, AFlickOfTheMouseDuringAChangeIsNeitherLostNorOvershot) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit");
  studio.run_to(1);
  studio.input({.look_degrees = {90, 0}});
  studio.set({{"distance", 9}});
  for (const Pose& pose : studio.run_to(2)) {
    ASSERT_NEAR(yaw_degrees(pose.orientation), 90, 1e-6);
  }
}

TEST(Enabled, WhenFalseThePoseHoldsAndOnResumingItEasesBack) {
  Studio studio;
  studio.target(cruising({2, 0, 0}));
  studio.camera("follow");
  const Pose held = studio.pose_at(2);
  studio.set({{"enabled", false}});
  EXPECT_EQ(studio.pose_at(5).position, held.position);
  EXPECT_EQ(studio.pose().status, PoseStatus::Holding);
  EXPECT_NEAR(studio.pose().time, 5, 1e-9);

  const Pose before = studio.pose();
  studio.set({{"enabled", true}});
  EXPECT_LT(sharpest_kink(before, studio.run_to(12)), 4.5);
  EXPECT_TRUE(near(studio.pose().position, {2 * (12 - 0.3), 5, 10}));
  EXPECT_EQ(studio.pose().cut, 1);
}

TEST(Playhead, IsNowLessDelayLessForesight) {
  Studio studio;
  studio.target(cruising({1, 0, 0}));
  studio.camera("follow", {{"delay", 0.25}, {"foresight", 1}, {"smoothing", 0}});
  EXPECT_TRUE(studio.run_to(1.2).empty()) << "the target did not exist yet";
  EXPECT_NEAR(studio.pose_at(5).time, 3.75, 1e-9);
  EXPECT_NEAR(studio.pose().position.x, 3.75, 1e-9);
}

TEST(Playhead, ASmallChangeOfDelayIsSlewedAndALargeOneCuts) {
  Studio studio;
  studio.target(cruising({1, 0, 0}));
  studio.camera("follow", {{"smoothing", 0}});
  studio.run_to(5);
  studio.set({{"delay", 0.2}});
  EXPECT_NEAR(studio.pose_at(6).rate, 0.9, 1e-9);
  EXPECT_NEAR(studio.pose_at(10).time, 9.8, 1e-9);
  EXPECT_EQ(studio.pose().rate, 1);
  EXPECT_EQ(studio.pose().cut, 1);

  studio.set({{"delay", 4}});
  EXPECT_NEAR(studio.pose_at(10.5).position.x, 6.5, 1e-9);
  EXPECT_EQ(studio.pose().cut, 2);
}

TEST(Playhead, ADelayLongerThanTheUsualHistoryStillHasItsTrack) {
  Studio studio(10);
  studio.target(cruising({1, 0, 0}));
  studio.camera("follow", {{"delay", 120}, {"smoothing", 0}});
  EXPECT_NEAR(studio.pose_at(200).position.x, 80, 1e-9);
}

TEST(SetCamera, ACutLeavesAMovingCameraMovingAndFramedAsItWas) {
  for (const char* rig : {"follow", "chase"}) {
    Studio studio;
    studio.target(cruising({0, 0, -10}));
    studio.camera("follow", {{"offset", Vec3{0, 2, 6}}});
    studio.run_to(5);
    studio.must(SetCamera{"cam", rig, {{"lens.fov", 40}}, Frame(), true});
    for (const Pose& pose : studio.run_to(6)) {
      ASSERT_TRUE(near(pose.position, {0, 2, 6 - (10 * (pose.time - 0.3))}));
      ASSERT_EQ(pose.cut, 2);
    }
  }
}

TEST(SetCamera, AChangeOfRigKeepsTheUsersViewAndNotTheOneItStartedWith) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"azimuth", 10}});
  studio.input({.look_degrees = {80, -15}});
  studio.run_to(1);
  studio.camera("viewer");
  EXPECT_TRUE(near(studio.pose_at(5).orientation, turn_about(kUp, 90) * turn_about(kRight, -35)));
  studio.camera("first_person");
  EXPECT_TRUE(near(studio.pose_at(10).orientation, turn_about(kUp, 90)));
  studio.camera("orbit", {{"azimuth", 30}});
  EXPECT_NEAR(yaw_degrees(studio.pose_at(15).orientation), 30, 1e-6);
}

TEST(SetCamera, AChangeOfRigKeepsWhatTheNewRigAlsoTakes) {
  Studio studio;
  studio.camera("chase", {{"distance", 9}, {"height", 4}, {"lens.fov", 35}});
  studio.must(SetCamera{.name = "cam", .rig = "orbit"});
  EXPECT_EQ(studio.room().cameras().find("cam")->params(),
            (Params{{"distance", 9}, {"lens.fov", 35}, {"target", "hero"}, {"delay", 0}}));
}

TEST(SetCamera, ContradictionsAreRefusedByNameAndTheCameraStaysAsItWas) {
  Studio studio;
  Studio untouched;
  for (Studio* each : {&studio, &untouched}) {
    each->target(cruising({3, 0, 1}));
    each->camera("orbit", {{"max_distance", 20}});
    each->run_to(1);
  }
  const auto change = [&](Params params, const std::string& rig = "") {
    params.emplace("lens.fov", 20);
    return studio.apply(SetCamera{"cam", rig, params});
  };
  EXPECT_TRUE(
      refused(change({{"min_elevation", 70}}), "min_elevation", "max_elevation, which is 60"));
  EXPECT_TRUE(refused(change({{"min_distance", 30}}), "min_distance", "above max_distance"));
  EXPECT_TRUE(refused(change({{"min_azimuth", 5}, {"max_azimuth", 1}}), "min_azimuth", "above"));
  EXPECT_TRUE(refused(change({{"max_azimuth", 1}}), "min_azimuth", "together"));
  EXPECT_TRUE(refused(change({{"target", Value()}}), "target", "is required by orbit"));
  EXPECT_TRUE(refused(change({}, "head"), "watch", "is required by head"));
  EXPECT_TRUE(
      refused(change({{"watch", "x"}, {"bone_up", kForward}}, "head"), "bone_up", "parallel"));
  EXPECT_TRUE(refused(change({{"watch", "x"}, {"yaw_limit", 5}}, "head"), "hysteresis", "below"));
  EXPECT_TRUE(refused(change({}, "chace"), "rig", "did you mean 'chase'?"));
  studio.run_to(2);
  untouched.run_to(2);
  EXPECT_EQ(studio.room().state_hash(), untouched.room().state_hash());
}

}  // namespace
}  // namespace camrig::test
