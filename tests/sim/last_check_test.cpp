// What is published stays out of the level, whatever was asked for.
#include "sim/film_set.h"

namespace camrig::test {
namespace {

constexpr Bulk kUltrawide{.near = 0.3, .aspect = 21.0 / 9};

Params ultrawide(bool keeps_in_sight) {
  return {{"pivot", kChest},
          {"lens.fov", 100},
          {"lens.near", kUltrawide.near},
          {"lens.aspect", kUltrawide.aspect},
          {"avoid.keep_in_sight", keeps_in_sight}};
}

TEST(LastCheck, OrbitingBesideAWallAt100DegreesAnd21To9NoCornerIsEverInside) {
  for (const bool keeps_in_sight : {true, false}) {
    for (const Metres wall : {0.4, 2.0, 5.5}) {
      FilmSet set({FilmSet::wall_from(wall)});
      set.camera("orbit", ultrawide(keeps_in_sight));
      set.set({{"shake.amplitude", 5}});
      set.drive([](Seconds t) { return InputState{.look_degrees = {120 * t, 40 * std::sin(t)}}; });
      const Audit found = set.judge(set.run_to(4), kUltrawide);
      EXPECT_TRUE(is_clear(found)) << wall;
      EXPECT_TRUE(!keeps_in_sight || (found.hidden == 0 && found.cuts == 0)) << wall;
    }
  }
}

TEST(LastCheck, TurningNinetyDegreesIntoAWallInOneTickNoCornerIsEverInside) {
  FilmSet set({{{1.5, 0, -50}, {1.7, 30, 50}}});
  set.camera("orbit", ultrawide(true));
  std::vector<Pose> take = set.run_to(0.5);
  set.input({});
  append(take, set.run_to(0.6));
  set.input({.look_degrees = {90, 0}});
  append(take, set.run_to(0.6 + (1.0 / 60)));
  EXPECT_NEAR(yaw_degrees(take.back().orientation), 90, 45) << "the turn is not held back";
  append(take, set.run_to(2));
  const Audit found = set.judge(take, kUltrawide);
  EXPECT_TRUE(is_clear(found));
  EXPECT_EQ(found.hidden + found.cuts, 0);
}

TEST(LastCheck, EyesAgainstAWallAreHeldBackByTheNearPlanesCorner) {
  FilmSet set({FilmSet::wall_from(1)});
  set.hero([](Seconds t) { return Placed{{t, 0, std::min(t, 0.95)}}; });
  set.camera("first_person", {{"yaw", 150}});
  const std::vector<Pose> take = set.run_to(3);
  EXPECT_TRUE(is_clear(set.judge(take)));
  const Metres corner = 0.1 * glm::length(Vec3{1, std::tan(kPi / 6), std::tan(kPi / 6) * 16 / 9});
  EXPECT_TRUE(near(take.back().position, {3, 1.6, 1 - corner - 0.1}, 1e-4));
  EXPECT_NEAR(yaw_degrees(take.back().orientation), 150, 1e-9);
}

TEST(LastCheck, AFlyingCameraSlidesAlongAWallAndLeavesItAtOnce) {
  FilmSet set({FilmSet::wall_from(-3.2)});
  set.must(SetCamera{"cam", "fly", {{"position", Vec3{0, 2, 0}}, {"yaw", -45}, {"speed", 5}}});
  set.drive([](Seconds t) { return InputState{.move = {0, 0, t < 3 ? 1 : -1}}; });
  const std::vector<Pose> take = set.run_to(3);
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_EQ(set.judge(take).cuts, 0);
  EXPECT_TRUE(near(take.back().velocity, {5 / std::numbers::sqrt2, 0, 0}, 0.3));
  EXPECT_GT(set.pose_at(3.5).position.z, -2);
}

// From one place to another, with the hero at the origin in view. Nothing but the last check acts.
std::vector<Pose> blend(FilmSet& set, const Vec3& from, const Vec3& to) {
  set.camera("tripod", {{"position", from}, {"pivot", kChest}, {"transition.style", "blend"}});
  std::vector<Pose> take = set.run_to(0.2);
  set.set({{"position", to}});
  append(take, set.run_to(2));
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_TRUE(near(take.back().position, to, 1e-3));
  return take;
}

TEST(LastCheck, ABlendThatClipsACornerGoesRoundIt) {
  // The blend's arc is 6 m from the hero, and the corner 6.08 m.
  FilmSet set({{{4.3, 0, 4.3}, {30, 9, 30}}});
  const Audit found = set.judge(blend(set, {0, 1.5, 6}, {6, 1.5, 0}));
  EXPECT_EQ(found.cuts, 0);
  EXPECT_LT(found.peak_speed, 1.1 * 1.5 * 6 * kPi / 2) << "a cubic's peak is 1.5 times its mean";
}

TEST(LastCheck, ABlendStraightThroughACornerIsACutFromTheStart) {
  FilmSet set({{{1, 0, 1}, {30, 9, 30}}});
  const Audit found = set.judge(blend(set, {0, 1.5, 6}, {6, 1.5, 0}));
  EXPECT_EQ(found.cuts, 1);
  EXPECT_LT(found.peak_speed, 1e-6);
}

TEST(LastCheck, ACameraWalledOffFromItsPlaceGetsThereWithOneCut) {
  FilmSet set({FilmSet::wall_from(1)});
  set.hero(cruising({0, 0, 2}));
  set.camera("first_person");
  const Audit found = set.judge(set.run_to(1.5));
  EXPECT_TRUE(is_clear(found));
  EXPECT_EQ(found.cuts, 1);
  EXPECT_TRUE(near(set.pose().position, {0, 1.6, 3}));
}

TEST(LastCheck, ACameraPlacedInsideAWallStandsBesideItAndStaysThere) {
  FilmSet set({FilmSet::wall_from(4)});
  set.camera("tripod", {{"position", Vec3{0, 2, 4.05}}, {"lens.subject_size", 0}});
  const std::vector<Pose> take = set.run_to(2);
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_EQ(set.judge(take).cuts, 0);
  EXPECT_TRUE(near(take.back().position, {0, 2, 4.05}, 0.5));
  EXPECT_LT(speed_of(take.back()), 1e-3);
}

TEST(LastCheck, AHeldPoseMakesWayForANewLevel) {
  FilmSet set({});
  set.camera("follow");
  set.run_to(0.1);
  set.set({{"enabled", false}});
  const Mesh moved_in = mesh_of({FilmSet::wall_from(10.05)});
  set.must(level_of(moved_in));
  EXPECT_GE(Geometry(moved_in).clearance(set.pose_at(0.2), 0.1, 16.0 / 9, 1), 0.1);
  EXPECT_EQ(set.pose().status, PoseStatus::Holding);
}

TEST(LastCheck, InAGapTooNarrowForItACameraNeitherCrossesAWallNorShudders) {
  FilmSet set({{{-1, 0, -9}, {-0.15, 9, 9}}, {{0.15, 0, -9}, {1, 9, 9}}});
  set.hero(standing({0.05, 0, 0}));
  set.camera("first_person");
  const std::vector<Pose> take = set.run_to(2);
  EXPECT_EQ(set.judge(take).crossings + set.judge(take).cuts, 0);
  EXPECT_LT(speed_of(take.back()), 1e-3);
}

// The judge must be able to fail.
TEST(LastCheck, SwitchedOffTheJudgeFindsCornersInsideAndStepsThroughTheWall) {
  FilmSet set({FilmSet::wall_from(1)});
  set.hero(cruising({0, 0, 2}, {0, 0, 0.01}));
  set.camera("first_person", {{"avoid.enabled", false}});
  const Audit found = set.judge(set.run_to(1.5));
  EXPECT_EQ(found.crossings, 2);
  EXPECT_GT(found.too_close, 10);
  EXPECT_EQ(found.least_clearance, 0);
}

}  // namespace
}  // namespace camrig::test
