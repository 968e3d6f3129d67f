// The `aim.*` stage.
#include "camera/on_screen.h"

namespace camrig::test {
namespace {

TEST(Aim, PutsTheSubjectAtItsPlaceWithALevelHorizonAndDoesNotMoveTheCamera) {
  for (const char* rig : {"follow", "chase", "boom", "orbit", "turntable", "viewer", "tripod"}) {
    for (const double aspect : {0.5625, 2.4}) {
      SCOPED_TRACE(rig);
      const Motion hero = cruising({2, 0, -3});
      Studio studio;
      studio.target(hero);
      studio.camera(rig, {{"lens.aspect", aspect}}, "plain");
      Params params{{"aim.x", -0.2}, {"aim.y", 0.3}, {"lens.aspect", aspect}};
      if (rig == std::string("tripod")) {
        params["position"] = Vec3{0, 6, 20};
        bare_tripod(studio, params);
      } else {
        studio.camera(rig, params);
      }
      const Pose pose = studio.pose_at(1);
      EXPECT_TRUE(near({on_screen(pose, hero(1).position, aspect), 0}, {-0.2, 0.3, 0}, 1e-9));
      EXPECT_LT(slant_of(pose), 1e-7);
      EXPECT_EQ(pose.position, studio.pose("plain").position);
    }
  }
}

TEST(Aim, FromOverheadThePlaceHoldsAndThePictureDoesNotSpin) {
  const Motion hero = circling(90, 2);
  Studio studio;
  studio.target(hero);
  studio.camera("follow", {{"offset", Vec3{0, 20, 0}}, {"aim.x", 0.2}});
  for (const Pose& pose : studio.run_to(4)) {
    ASSERT_TRUE(near({on_screen(pose, hero(pose.time).position), 0}, {0.2, 0, 0}, 1e-9));
    ASSERT_LT(turn_rate_of(pose), 15);
  }
}

TEST(Aim, NothingMovesInTheDeadZoneAndItsEdgeDragsTheCamera) {
  // Of a zone 0.2 wide, 10 m away.
  const Metres edge = 10 * 0.2 * (16.0 / 9) * std::tan(to_radians(30));
  const Motion hero = [](Seconds t) { return Placed{{4 * std::sin(t), 0, -10}}; };
  Studio studio;
  studio.target(hero);
  bare_tripod(studio, {{"aim.dead_width", 0.2}, {"aim.dead_height", 0.2}});
  EXPECT_EQ(peak(studio.run_to(std::asin(edge / 4)), turn_rate_of), 0);
  for (const Pose& pose : studio.run_to(kPi / 2)) {
    ASSERT_NEAR(on_screen(pose, hero(pose.time).position).x, 0.1, 1e-9);
  }
  studio.tick();
  EXPECT_LT(peak(studio.run_to(3), turn_rate_of), 1e-9) << "it is crossing back";
}

TEST(Aim, ASubjectThatRestsOnTheDeadZonesEdgeLeavesTheCameraStill) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{8 * std::min(t, 1.0), -8, -10}}; });
  bare_tripod(studio, {{"aim.dead_width", 0.3}, {"aim.dead_height", 0.3}, {"aim.x", 0.1}});
  const Pose stopped = studio.pose_at(1.5);
  EXPECT_TRUE(near(studio.pose_at(4).orientation, stopped.orientation, 1e-9));
  EXPECT_LT(slant_of(stopped), 1e-7);
}

TEST(Aim, ATripodWithItsOwnSettingsIgnoresASubjectThatSwaysOnTheSpot) {
  Studio studio;
  studio.target(
      [](Seconds t) { return Placed{{0.3 * std::sin(4 * t), 0, 0.3 * std::cos(3 * t)}}; });
  studio.camera("tripod");
  const std::vector<Pose> poses = studio.run_to(4);
  EXPECT_LT(peak(poses, turn_rate_of), 1e-9);
  EXPECT_NEAR(poses.back().fov_degrees, poses.front().fov_degrees, 1e-9);
}

// A critically damped spring falls behind a ramp by rate (lag - (lag + t) exp(-2 t / lag)).
TEST(Aim, DampingIsASpringThatTrailsByItsSmoothingAtAnyTickRate) {
  for (const std::uint32_t tick_rate : {30, 240}) {
    Studio studio(tick_rate);
    studio.target(circling(40, 10, -3));
    bare_tripod(studio, {{"aim.smoothing", 0.4}});
    for (const Pose& pose : studio.run_to(6)) {
      const Degrees behind = 40 * (0.4 - ((0.4 + pose.time) * std::exp(-5 * pose.time)));
      ASSERT_NEAR(short_turn(yaw_degrees(pose.orientation), 40 * pose.time), behind, 1e-6);
      ASSERT_LT(slant_of(pose), 1e-7);
    }
  }
}

TEST(Aim, WithForesightATripodDoesNotTrail) {
  const Motion hero = circling(40, 10);
  Studio studio;
  studio.target(hero);
  bare_tripod(studio, {{"aim.smoothing", 0.4}, {"foresight", 1}});
  EXPECT_LT(off_centre(studio.pose_at(6), hero(5).position), 1e-3);
}

TEST(Aim, DampingDoesNotHoldBackTheUsersOwnLooking) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"aim.smoothing", 1}, {"aim.dead_width", 0.3}, {"aim.max_rate", 5}});
  studio.run_to(0.5);
  studio.input({.look_degrees = {90, 0}});
  studio.tick();
  EXPECT_NEAR(yaw_degrees(studio.pose().orientation), 90, 1e-6);
}

TEST(Aim, TheRealSubjectNeverLeavesTheLimitZoneHoweverSlowTheAim) {
  const Motion hero = [](Seconds t) {
    return Placed{{15 * std::sin(3 * t), 4 * std::sin(5 * t), -25}};
  };
  for (const char* rig : {"tripod", "follow"}) {
    for (const double foresight : {0.0, 0.5}) {
      Studio studio;
      studio.target(hero);
      Params params{{"aim.x", 0.3},           {"aim.limit_width", 0.6}, {"aim.limit_height", 0.2},
                    {"aim.smoothing", 3},     {"aim.max_rate", 1},      {"aim.lead", 0.3},
                    {"foresight", foresight}, {"lens.fov", 10}};
      params.merge(rig == std::string("follow")
                       ? Params{{"offset", Vec3{0, 5, 25}}, {"smoothing", 2}}
                       : Params{{"position", Vec3{0, 5, 0}}});
      studio.camera(rig, params);
      Vec2 least(kUnlimited);
      Vec2 most(-kUnlimited);
      for (const Pose& pose : studio.run_to(4)) {
        least = glm::min(least, on_screen(pose, hero(pose.time).position));
        most = glm::max(most, on_screen(pose, hero(pose.time).position));
        ASSERT_LT(slant_of(pose), 1e-7);
      }
      // On the right the zone is cut off by the picture's edge.
      EXPECT_THAT(most.x, testing::AllOf(testing::Gt(0.48), testing::Le(0.5))) << rig;
      EXPECT_THAT(least.x, testing::AllOf(testing::Ge(0), testing::Lt(0.02))) << rig;
      EXPECT_THAT(most.y, testing::AllOf(testing::Gt(0.09), testing::Le(0.1))) << rig;
      EXPECT_THAT(least.y, testing::AllOf(testing::Ge(-0.1), testing::Lt(-0.09))) << rig;
    }
  }
}

TEST(Aim, TheLimitZoneTurnsAFixedViewWithNoWhipEvenForASubjectBehindIt) {
  const Motion hero = circling(60, 10);
  Studio studio;
  studio.target(hero);
  studio.camera("follow", {{"offset", Vec3{0, 0, 10}},
                           {"max_speed", 0.001},
                           {"look_at_target", false},
                           {"pitch", 0},
                           {"aim.limit_width", 0.6}});
  EXPECT_EQ(peak(studio.run_to(0.2), turn_rate_of), 0);
  for (const Pose& pose : studio.run_to(6)) {
    ASSERT_LE(std::abs(on_screen(pose, hero(pose.time).position).x), 0.3);
    ASSERT_LT(turn_rate_of(pose), 2 * 60);
  }
}

// The room is speed / distance * lead, over the width of the picture.
TEST(Aim, LeadRoomLiesAheadOfTheSubjectAndIsAtMostAFifthOfThePicture) {
  const auto place_at = [](double speed, Seconds foresight) {
    const Motion hero = cruising({speed, 0, 0});
    Studio studio;
    studio.target(hero);
    studio.camera("follow", {{"offset", Vec3{0, 0, 10}},
                             {"smoothing", 0},
                             {"aim.lead", 0.5},
                             {"foresight", foresight}});
    const Pose pose = studio.pose_at(6);
    return on_screen(pose, hero(pose.time).position).x;
  };
  const double room = 0.3 * 0.5 / (2 * std::tan(to_radians(30)) * 16 / 9);
  EXPECT_NEAR(place_at(3, 0), -room, 1e-6);
  EXPECT_NEAR(place_at(-3, 1), room, 1e-4);
  EXPECT_NEAR(place_at(300, 0), -0.2, 1e-3);
}

TEST(Aim, AFastSubjectIsNotPressedAgainstTheEdgeAheadOfIt) {
  // At 70 m/s, the tripod's smoothing alone would trail by more than the picture's 32 m.
  const Motion hero = circling(20, 200);
  Studio studio;
  studio.target(hero);
  studio.camera("tripod", {{"position", Vec3(0)}});
  EXPECT_NEAR(on_screen(studio.pose_at(4), hero(4).position).x, 0, 0.1);
}

TEST(Aim, TurnsNoFasterThanItsRateAndCatchesUpWithoutUnwinding) {
  const Motion fast = circling(200, 10, -4);
  Studio studio;
  studio.target([&](Seconds t) { return fast(std::min(t, 0.5)); });
  bare_tripod(studio, {{"aim.max_rate", 50}});
  for (const Pose& pose : studio.run_to(3)) {
    ASSERT_NEAR(yaw_degrees(pose.orientation), std::min(50 * pose.time, 100.0), 1e-6);
    ASSERT_LT(slant_of(pose), 1e-7);
  }

  // Three laps, and back where it was. To unwind them would take until 25 s.
  studio.target([&](Seconds t) { return fast(0.5 + std::min(t - 3, 5.4)); });
  EXPECT_LE(peak(studio.run_to(8.4), turn_rate_of), 50 + 1e-6);
  EXPECT_NEAR(yaw_degrees(studio.pose_at(14.1).orientation), 100, 1e-6);
}

}  // namespace
}  // namespace camrig::test
