#include "support/studio.h"

namespace camrig::test {
namespace {

Value straight_rail() {
  return Value::List{Vec3{0, 0, 10}, Vec3{100, 0, 10}};
}

// Two arms 10 m apart, joined at z = -45.
Value u_rail() {
  return Value::List{Vec3{-5, 2, 0},  Vec3{-5, 2, -20}, Vec3{-5, 2, -40}, Vec3{0, 2, -45},
                     Vec3{5, 2, -40}, Vec3{5, 2, -20},  Vec3{5, 2, 0}};
}

Value ring_rail(Metres radius) {
  Value::List points;
  for (int point = 0; point < 24; ++point) {
    points.emplace_back(turn_about(kUp, 15 * point) * Vec3{0, 0, radius});
  }
  return points;
}

TEST(Rail, KeepsBesideItsTargetTrailingByTheSmoothingUnlessItHasForesight) {
  const auto lead_with = [](Params params) {
    Studio studio;
    studio.target(cruising({10, 0, 0}));
    params["points"] = straight_rail();
    studio.camera("rail", std::move(params));
    const Pose pose = studio.pose_at(4);
    EXPECT_LT(off_centre(pose, {10 * pose.time, 0, 0}), 0.01);
    return pose.position - Vec3{10 * pose.time, 0, 10};
  };
  EXPECT_TRUE(near(lead_with({}), {-3, 0, 0}, 1e-4));
  EXPECT_TRUE(near(lead_with({{"ahead", 5}}), {2, 0, 0}, 1e-4));
  EXPECT_TRUE(near(lead_with({{"foresight", 1}}), {0, 0, 0}, 0.01));
  EXPECT_TRUE(near(lead_with({{"max_speed", 4}, {"smoothing", 0}}), {-24, 0, 0}, 1e-4));
}

TEST(Rail, BrakesForTheEndOfTheRail) {
  for (const Seconds foresight : {0.0, 1.2}) {
    Studio studio;
    studio.target(cruising({10, 0, 0}, {80, 0, 0}));
    studio.camera("rail",
                  {{"points", straight_rail()}, {"smoothing", 0.6}, {"foresight", foresight}});
    double speed = speed_of(studio.pose_at(1.5));
    for (const Pose& pose : studio.run_to(6)) {
      ASSERT_LT(60 * (std::exchange(speed, speed_of(pose)) - speed_of(pose)), 35) << pose.time;
    }
    EXPECT_NEAR(studio.pose().position.x, 100, 0.01);
  }
}

TEST(Rail, DoesNotHopToTheOtherArmOfAU) {
  for (const Seconds foresight : {0.0, 1.0}) {
    Studio studio;
    studio.target(cruising({2, 0, 0}, {-4, 0, -10}));
    studio.camera("rail", {{"points", u_rail()}, {"foresight", foresight}});
    EXPECT_LT(peak(studio.run_to(5), speed_of), 0.01);
    EXPECT_TRUE(near(studio.pose().position, {-5, 2, -10}, 0.01));

    Value edited = u_rail();
    std::get<Value::List>(edited.data).back() = Vec3{6, 2, 0};
    studio.set({{"points", edited}});
    EXPECT_LT(peak(studio.run_to(6), speed_of), 0.1) << "nor when a point is moved";
  }
}

TEST(Rail, FollowsATargetThatCutsACornerWithoutLeavingTheRail) {
  Studio studio;
  studio.target(cruising({0, 0, -5}, {15, 0, -1}));
  const Value corner = Value::List{Vec3(0), Vec3{20, 0, 0}, Vec3{20, 0, -60}};
  studio.camera("rail", {{"points", corner}, {"curve", "straight"}, {"smoothing", 0}});
  const std::vector<Pose> poses = studio.run_to(4);
  EXPECT_LE(peak(poses, speed_of), 20 + (4 * 5) + 1e-6);
  EXPECT_LT(peak(poses,
                 [](const Pose& pose) { return std::min(-pose.position.z, 20 - pose.position.x); }),
            1e-9);
  EXPECT_TRUE(near(poses.back().position, {20, 0, -21}));
}

TEST(Rail, GoesRoundAClosedRailPastItsSeamAtAnyTickRate) {
  const auto film_at = [](std::uint32_t rate) {
    Studio studio(rate);
    studio.target(
        [](Seconds t) { return Placed{turn_about(kUp, (-90 * t) + 40) * Vec3{0, 0, 6}}; });
    studio.camera("rail", {{"points", ring_rail(10)}, {"end", "loop"}});
    studio.run_to(2);
    EXPECT_NEAR(peak(studio.run_to(5), speed_of), 5 * kPi, 0.05);
    return studio.pose().position;
  };
  // A spring of 0.3 s trails by 27 degrees.
  const Vec3 expected = turn_about(kUp, -450 + 40 + 27) * Vec3{0, 0, 10};
  EXPECT_TRUE(near(film_at(30), expected, 0.01));
  EXPECT_TRUE(near(film_at(120), expected, 0.01));
}

TEST(Rail, RidesAtASetSpeedAndThenStopsOrReturns) {
  const auto x_at = [](Seconds time, Params params) {
    Studio studio(10);
    params.merge(
        Params{{"points", straight_rail()}, {"speed", 20}, {"smoothing", 0}, {"target", Value()}});
    studio.camera("rail", std::move(params));
    return studio.pose_at(time).position.x;
  };
  EXPECT_NEAR(x_at(2, {}), 40, 1e-6);
  EXPECT_NEAR(x_at(7, {}), 100, 1e-6);
  EXPECT_NEAR(x_at(7, {{"end", "return"}}), 60, 1e-6);
  EXPECT_NEAR(x_at(11, {{"end", "return"}}), 20, 1e-6);
  EXPECT_NEAR(x_at(1, {{"along", 50}, {"speed", -20}}), 30, 1e-6);
}

TEST(Rail, RidesACurveAtAnEvenSpeedFacingAlongIt) {
  Studio studio;
  studio.target(standing());
  studio.camera(
      "rail",
      {{"points", ring_rail(10)}, {"end", "loop"}, {"speed", 20}, {"look_at_target", false}});
  studio.run_to(2);
  for (const Pose& pose : studio.run_to(4)) {
    ASSERT_NEAR(speed_of(pose), 20, 0.01);
    ASSERT_NEAR(off_centre(pose, Vec3(0)), 90, 0.1);
    ASSERT_GT(glm::dot(pose.orientation * kForward, pose.velocity), 19);
  }
}

TEST(Rail, ARideSetsOffFromWhereTheCameraWas) {
  Studio studio;
  studio.target(standing({30, 0, 0}));
  studio.camera("rail", {{"points", straight_rail()}});
  studio.run_to(1);
  studio.set({{"speed", 2}});
  EXPECT_NEAR(studio.pose_at(4).position.x, 30 + (2 * (3 - 0.3)), 1e-3);
}

}  // namespace
}  // namespace camrig::test
