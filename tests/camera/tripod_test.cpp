// The `tripod` rig, and transitions between framed shots.
#include "camera/on_screen.h"

namespace camrig::test {
namespace {

TEST(Tripod, StaysAtItsPositionAndFacesItsSubject) {
  Studio studio;
  studio.target(standing());
  studio.camera("tripod", {{"position", Vec3{0, 5, 10}}});
  EXPECT_TRUE(near(studio.pose_at(0.5).orientation, xyzw(-0.229753, 0, 0, 0.973249)));
  studio.target(cruising({8, 0, 0}, {-4, 0, 0}));
  for (const Pose& pose : studio.run_to(3)) {
    ASSERT_EQ(pose.position, Vec3(0, 5, 10));
  }
}

TEST(Tripod, WithNoPositionItFindsASpotOrStaysWhereTheLastRigLeftIt) {
  Studio studio;
  studio.target(standing({100, 0, 0}));
  studio.camera("tripod", {}, "new");
  studio.camera("chase");
  studio.run_to(0.5);
  studio.camera("tripod");
  EXPECT_TRUE(near(studio.pose_at(1).position, {100, 2, 6}));
  EXPECT_TRUE(near(studio.pose("new").position, {100, 6, 20}));
}

TEST(Tripod, TheSpotThatItFindsIsTheFirstOfEightWithAClearView) {
  const Mesh wall{{{-100, -100, 5}, {100, -100, 5}, {0, 100, 5}}, {{0, 1, 2}}};
  Studio studio;
  studio.must(SetLevel{*Level::build(wall)});
  studio.target(standing());
  studio.camera("tripod");
  EXPECT_TRUE(near(studio.pose_at(0.1).position, {20, 6, 0}));
}

TEST(Tripod, ATargetThatPassesUnderItThenThroughItIsHeldAtABoundedTurnRate) {
  for (const Metres height : {5.0, 0.0}) {
    SCOPED_TRACE(height);
    const Motion hero = cruising({0, 0, 5}, {0, 0, -10});
    Studio studio;
    studio.target(hero);
    studio.camera("tripod", {{"position", Vec3{0, height, 0}}});
    for (const Pose& pose : studio.run_to(6)) {
      ASSERT_LE(turn_rate_of(pose), 1080 + 1e-6);
      // From the same spot it has no direction, and a half turn takes a sixth of a second.
      if (height > 0 || std::abs(pose.time - 2.1) > 0.12) {
        const Vec2 place = glm::abs(on_screen(pose, hero(pose.time).position));
        ASSERT_LE(std::max(place.x, place.y), 0.38) << pose.time;
      }
    }
    EXPECT_LT(slant_of(studio.pose()), 1e-7);
    EXPECT_GT((studio.pose().orientation * kUp).y, 0.9);
    EXPECT_NEAR(short_turn(180, yaw_degrees(studio.pose().orientation)), 0, 5);
  }
}

TEST(Tripod, PansAndZoomsToANewTargetWithoutLeavingItsPlace) {
  Studio studio;
  studio.target(standing({0, 0, -20}));
  studio.target(standing({-60, 0, 0}), "villain");
  studio.camera("tripod", {{"position", Vec3(0)}, {"transition.style", "blend"}});
  studio.run_to(1);
  studio.set({{"target", "villain"}});
  const Degrees from = to_degrees(2 * std::atan(9.0 / 20));
  const Degrees to = to_degrees(2 * std::atan(9.0 / 60));
  for (const Pose& pose : studio.run_to(2.5)) {
    const double u = std::min(pose.time - 1, 1.0);
    const double done = u * u * (3 - (2 * u));
    ASSERT_EQ(pose.position, Vec3(0));
    ASSERT_NEAR(yaw_degrees(pose.orientation), 90 * done, 1e-6);
    ASSERT_NEAR(pose.fov_degrees, from + ((to - from) * done), 1e-6);
    ASSERT_EQ(pose.cut, 1);
  }
}

TEST(Transition, BetweenALongLensAndACloseOffCentreShotTheSubjectStaysInFrameAndLevel) {
  for (const char* style : {"decay", "blend"}) {
    const Motion hero = cruising({0, 0, -8});
    Studio studio;
    studio.target(hero);
    const Params far{{"position", Vec3{40, 15, -120}},
                     {"lens.subject_size", 0.4},
                     {"aim.x", 0.2},
                     {"transition.style", style}};
    studio.camera("tripod", far);
    studio.run_to(1);
    studio.camera("chase", {{"lens.subject_size", 0}, {"aim.x", -0.25}});
    std::vector<Pose> poses = studio.run_to(3);
    EXPECT_NEAR(studio.pose().fov_degrees, 60, 0.01);
    studio.camera("tripod", far);
    std::ranges::copy(studio.run_to(5), std::back_inserter(poses));
    EXPECT_LT(studio.pose().fov_degrees, 3);
    for (const Pose& pose : poses) {
      const Vec2 place = glm::abs(on_screen(pose, hero(pose.time).position));
      ASSERT_LT(std::max(place.x, place.y), 0.45) << style << " at " << pose.time;
      ASSERT_LT(slant_of(pose), 1e-7);
      ASSERT_EQ(pose.cut, 1);
    }
  }
}

}  // namespace
}  // namespace camrig::test
