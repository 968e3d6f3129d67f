// follow, chase, boom, orbit and turntable. Expected poses come from each rig's defining formula.
#include "support/studio.h"

namespace camrig::test {
namespace {

Pose settled(const std::string& rig, Params params, Degrees target_yaw = 0) {
  Studio studio;
  studio.target(standing({}, target_yaw));
  studio.camera(rig, std::move(params));
  return studio.pose_at(0.1);
}

TEST(Follow, SitsAtItsOffsetAndLooksAtTheTargetWhicheverWayThatFaces) {
  const Pose pose = settled("follow", {{"offset", Vec3{0, 5, 10}}}, 77);
  EXPECT_TRUE(near(pose.position, {0, 5, 10}));
  EXPECT_NEAR(pitch_degrees(pose.orientation), -26.565051, 1e-6);
  EXPECT_TRUE(near(pose.orientation, xyzw(-0.229753, 0, 0, 0.973249)));
}

TEST(Follow, TrailsASteadyTargetByItsSmoothingOnEitherCurveAndKeepsItCentred) {
  for (const char* curve : {"spring", "exponential"}) {
    Studio studio;
    studio.target(cruising({10, 0, 0}));
    studio.camera("follow", {{"smoothing", 0.4}, {"smoothing_curve", curve}});
    const Pose pose = studio.pose_at(10);
    EXPECT_TRUE(near(pose.position, {96, 5, 10}));
    EXPECT_TRUE(near(pose.velocity, {10, 0, 0}));
    EXPECT_LT(off_centre(pose, {100, 0, 0}), 1e-6);
  }
}

TEST(Follow, MaxSpeedCapsItsMotion) {
  Studio studio;
  studio.target(cruising({10, 0, 0}));
  studio.camera("follow", {{"max_speed", 4}});
  EXPECT_NEAR(peak(studio.run_to(3), speed_of), 4, 1e-9);
}

TEST(Follow, CanKeepAFixedRotation) {
  Studio studio;
  studio.target(cruising({10, 0, 0}));
  studio.camera("follow", {{"look_at_target", false}, {"yaw", 45}, {"pitch", -30}});
  EXPECT_TRUE(near(studio.pose_at(2).orientation, turn_about(kUp, 45) * turn_about(kRight, -30)));
}

TEST(Follow, FromOverheadThePictureDoesNotSpinAsTheTargetCircles) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{5 * std::cos(t), 0, 5 * std::sin(t)}}; });
  studio.camera("follow", {{"offset", Vec3{0, 20, 0}}, {"yaw", 90}});
  for (const Pose& pose : studio.run_to(7)) {
    ASSERT_LT(angle_between(pose.orientation * kUp, {-1, 0, 0}), 5);
  }
}

TEST(Follow, ATargetThatPassesUnderTheCameraStaysCentredAtABoundedTurnRate) {
  Studio studio;
  studio.target(cruising({0, 0, 5}));
  studio.camera("follow", {{"max_speed", 0.001}});
  for (const Pose& pose : studio.run_to(4)) {
    ASSERT_LT(off_centre(pose, {0, 0, 5 * pose.time}), 1e-6);
    ASSERT_LT(turn_rate_of(pose), 370);
  }
  EXPECT_NEAR((studio.pose().orientation * kRight).y, 0, 1e-9) << "level again";
  EXPECT_GT((studio.pose().orientation * kUp).y, 0);
}

TEST(Follow, ATargetThatPassesThroughTheCameraIsPickedUpAtABoundedTurnRate) {
  Studio studio;
  studio.target(cruising({0, 0, 5}));
  studio.camera("follow", {{"offset", Vec3{0, 0, 10}}, {"max_speed", 0.001}});
  EXPECT_LT(peak(studio.run_to(3), turn_rate_of), 1200);
  EXPECT_TRUE(near(studio.pose().orientation, turn_about(kUp, 180)));
}

TEST(Follow, FromZeroDistanceItKeepsItsHeading) {
  EXPECT_TRUE(near(settled("follow", {{"offset", Vec3(0)}}).orientation, kUnrotated));
}

TEST(Chase, SitsBehindTheHeading) {
  const Params params{{"distance", 10}, {"height", 10}};
  EXPECT_TRUE(near(settled("chase", params, 0).position, {0, 10, 10}));
  EXPECT_TRUE(near(settled("chase", params, 90).position, {10, 10, 0}));
}

TEST(Chase, SitsBehindTheHeadingInUnitysFrame) {
  const Frame unity = Frame::named("unity").value();
  for (const auto& [yaw, side] : {std::pair{45, -7.071068}, std::pair{225, 7.071068}}) {
    Studio studio;
    studio.target([&](Seconds) { return Placed{{}, unity.rotation_in(turn_about(kUp, yaw))}; });
    studio.camera("chase", {{"distance", 10}, {"height", 10}});
    EXPECT_TRUE(near(unity.point_out(studio.pose_at(0).position), {side, 10, side}));
  }
}

TEST(Chase, ABankingAndClimbingTargetLeavesTheHorizonLevel) {
  Studio studio;
  const Quat banked = turn_about(kUp, 90) * turn_about(kRight, 30) * turn_about(kForward, 60);
  studio.target([&](Seconds) { return Placed{{}, banked}; });
  studio.camera("chase");
  const Pose pose = studio.pose_at(1);
  EXPECT_TRUE(near(pose.position, {6, 2, 0}));
  EXPECT_NEAR((pose.orientation * kRight).y, 0, 1e-12);
}

TEST(Chase, WhenTheHeadingGoesFrom179To181TheCameraTravelsTwoDegrees) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{}, turn_about(kUp, t < 1 ? 179 : -179)}; });
  studio.camera("chase");
  Metres travelled = 0;
  for (const Pose& pose : studio.run_to(6)) {
    travelled += speed_of(pose) / 60;
  }
  EXPECT_NEAR(travelled, 6 * to_radians(2), 1e-4);
}

TEST(Chase, SwingsRoundATargetThatTurnsAboutAndNeverThroughIt) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{}, turn_about(kUp, t < 1 ? 0 : 180)}; });
  studio.camera("chase");
  for (const Pose& pose : studio.run_to(4)) {
    ASSERT_NEAR(glm::length(pose.position), std::hypot(6, 2), 1e-9);
    ASSERT_LT(off_centre(pose, {}), 1e-6);
  }
}

TEST(Chase, ThePivotTurnsWithTheTarget) {
  const Pose pose = settled("chase", {{"pivot", Vec3{1, 2, 0}}}, 90);
  EXPECT_TRUE(near(pose.position, {6, 4, -1}));
}

TEST(Boom, SitsAtItsElevationAndAzimuthFromBehindTheTarget) {
  Params params{{"distance", 10}, {"elevation", 30}};
  EXPECT_TRUE(near(settled("boom", params).position, {0, 5, 8.660254}));
  EXPECT_TRUE(near(settled("boom", params, 90).position, {8.660254, 5, 0}));
  params["azimuth"] = 180;
  EXPECT_TRUE(near(settled("boom", params).position, {0, 5, -8.660254}));
}

TEST(Boom, EqualsChaseGivenTheSameArm) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{9 * std::cos(t), t, 7 * std::sin(t)}}; });
  studio.camera("boom", {{"distance", 13}, {"elevation", to_degrees(std::atan(5.0 / 12))}});
  studio.camera("chase", {{"distance", 12}, {"height", 5}}, "chase");
  studio.run_to(4);
  EXPECT_TRUE(near(studio.pose().position, studio.pose("chase").position));
  EXPECT_TRUE(near(studio.pose().orientation, studio.pose("chase").orientation));
}

TEST(Boom, RecentresTheShortWayAfterAPause) {
  Studio studio;
  studio.target(standing());
  studio.camera("boom", {{"recentre_after", 2}});
  studio.input({.look_degrees = {420, 10}});
  EXPECT_NEAR(yaw_degrees(studio.pose_at(2).orientation), 60, 1e-9);
  // A spring of lag 0.5 s, half a second after it starts.
  EXPECT_NEAR(yaw_degrees(studio.pose_at(2.5).orientation), 60 * 3 * std::exp(-2), 1e-6);
  EXPECT_NEAR(pitch_degrees(studio.pose_at(9).orientation), -20, 1e-6);
}

TEST(Orbit, LookInputTurnsItAtOnceInWorldAxes) {
  Studio studio;
  studio.target(standing({}, 123));
  studio.camera("orbit", {{"distance", 10}, {"elevation", 0}});
  studio.tick();
  studio.input({.look_degrees = {90, -30}});
  studio.tick();
  EXPECT_TRUE(near(studio.pose().position, {8.660254, 5, 0}));
  EXPECT_LT(off_centre(studio.pose(), {}), 1e-6);
  EXPECT_EQ(studio.pose().driver, 1);
  EXPECT_EQ(studio.pose().input_sequence, 1);
}

TEST(Orbit, LookInputThatComesBeforeTheTargetIsNotLost) {
  Studio studio;
  studio.camera("orbit");
  studio.input({.look_degrees = {40, 0}});
  studio.run_to(1);
  studio.target(standing());
  EXPECT_NEAR(yaw_degrees(studio.pose_at(2).orientation), 40, 1e-9);
}

TEST(Orbit, LookInputIsNeverDelayed) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"delay", 2}});
  studio.run_to(3);
  studio.input({.look_degrees = {40, 0}});
  studio.tick();
  EXPECT_NEAR(yaw_degrees(studio.pose().orientation), 40, 1e-9);
}

TEST(Orbit, PositionAndViewBothStopAtTheElevationLimits) {
  for (const auto& [look, elevation] : {std::pair{-500.0, 60.0}, std::pair{500.0, -10.0}}) {
    Studio studio;
    studio.target(standing());
    studio.camera("orbit", {{"distance", 1}});
    studio.input({.look_degrees = {0, look}});
    EXPECT_NEAR(studio.pose_at(1).position.y, std::sin(to_radians(elevation)), 1e-9);
    EXPECT_NEAR(pitch_degrees(studio.pose().orientation), -elevation, 1e-9);
  }
}

TEST(Orbit, WithinLimitsOf150To210AnAzimuthOfMinus170Is190) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"min_azimuth", 150}, {"max_azimuth", 210}, {"azimuth", 180}});
  studio.run_to(1);
  studio.set({{"azimuth", -170}});
  for (const Pose& pose : studio.run_to(5)) {
    ASSERT_NEAR(short_turn(185, yaw_degrees(pose.orientation)), 0, 5 + 1e-9);
    ASSERT_LT(turn_rate_of(pose), 30);
  }
  EXPECT_NEAR(yaw_degrees(studio.pose().orientation), -170, 1e-6);
}

TEST(Orbit, ZoomHalvesTheDistanceWithinBoundsAndComesBackAtOnce) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"distance", 8}, {"min_distance", 3}});
  studio.input({.zoom = 1});
  EXPECT_NEAR(glm::length(studio.pose_at(0.1).position), 4, 1e-9);
  studio.input({.zoom = 50});
  EXPECT_NEAR(glm::length(studio.pose_at(0.2).position), 3, 1e-9);
  studio.input({.zoom = 49});
  EXPECT_NEAR(glm::length(studio.pose_at(0.3).position), 6, 1e-9);
  studio.input({.zoom = -1e6});
  EXPECT_NEAR(glm::length(studio.pose_at(0.4).position), 64, 1e-9);
}

TEST(Turntable, IsAQuarterOfTheWayRoundAfterThreeSecondsAtAnyTickRate) {
  for (const std::uint32_t rate : {7, 30, 60, 240}) {
    Studio studio(rate);
    studio.target(standing());
    studio.camera("turntable", {{"distance", 10}, {"elevation", 0}, {"spin", 30}});
    EXPECT_TRUE(near(studio.pose_at(0).position, {0, 0, 10}));
    EXPECT_TRUE(near(studio.pose_at(3).position, {10, 0, 0}));
    EXPECT_LT(off_centre(studio.pose(), {}), 1e-6);
  }
}

TEST(Turntable, TurnsAboutAnyAxisAtItsSpinWithNoFlipOverhead) {
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, -1, 0}, Vec3{1, -2, 3}}) {
    Studio studio;
    studio.camera("turntable", {{"target", Value()}, {"axis", axis}, {"spin", 90}});
    const Pose start = studio.pose_at(0);
    for (const Pose& pose : studio.run_to(4)) {
      ASSERT_TRUE(near(pose.position, turn_about(axis, 90 * pose.time) * start.position));
      ASSERT_NEAR(turn_rate_of(pose), 90, 1e-6);
    }
  }
}

}  // namespace
}  // namespace camrig::test
