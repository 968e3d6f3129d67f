#include "support/studio.h"

namespace camrig::test {
namespace {

void give_mover(Studio& studio, const std::string& mover, Params params) {
  studio.must(SetTarget{.name = "hero", .mover = mover, .params = std::move(params)});
}

Vec3 position_at(Studio& studio, Seconds time) {
  studio.run_to(time);
  return studio.seen().position;
}

void hold_keys(Studio& studio, const Vec3& move) {
  studio.drive([=](Seconds) { return InputState{.move = move}; }, "hero");
}

Value corner() {
  return Value::List{Vec3{0, 0, 0}, Vec3{10, 0, 0}, Vec3{10, 0, 0}, Vec3{10, 0, -10}};
}

TEST(Steer, WalksWhereTheCameraLooksAndTurnsSmoothlyToFaceThatWay) {
  Studio studio;
  studio.camera("orbit", {{"azimuth", 90}, {"elevation", 50}});
  give_mover(studio, "steer", {{"camera", "cam"}, {"speed", 3}, {"smoothing", 0}});
  studio.tick();
  hold_keys(studio, {0, 0, 1});
  studio.run_to(0.15);
  EXPECT_NEAR(to_degrees(studio.seen().heading), 90 * (1 - (3 * std::exp(-2))), 1e-6);
  EXPECT_TRUE(near(position_at(studio, 2), {-6, 0, 0}));
  EXPECT_NEAR(to_degrees(studio.seen().heading), 90, 1e-6);
}

TEST(Steer, DiagonalsAreNoFasterAndItCanStrafeFacingTheCamerasWay) {
  for (const auto& [face, heading] : {std::pair{"travel", -45}, std::pair{"camera", 0}}) {
    Studio studio;
    studio.camera("orbit", {{"smoothing", 0}});
    give_mover(studio, "steer",
               {{"camera", "cam"}, {"speed", 1}, {"smoothing", 0}, {"face", face}});
    hold_keys(studio, {1, 1, 1});
    EXPECT_TRUE(near(position_at(studio, 2), Vec3{1, 0, -1} * std::sqrt(2)));
    EXPECT_NEAR(to_degrees(studio.seen().heading), heading, 1e-6);
  }
}

TEST(Steer, SteeringItselfItDrivesACircleAtAnyTickRate) {
  for (const std::uint32_t rate : {30, 60, 240}) {
    Studio studio(rate);
    give_mover(studio, "steer",
               {{"speed", 5}, {"turn_rate", 90}, {"smoothing", 0}, {"turn_smoothing", 0}});
    hold_keys(studio, {1, 0, 1});
    const Metres radius = 5 / to_radians(90);
    EXPECT_TRUE(near(position_at(studio, 1), {radius, 0, -radius}, 1e-3));
    EXPECT_NEAR(to_degrees(studio.seen().heading), -90, 1e-6);
  }
}

TEST(Steer, StopsWhenItsDriverLeavesWithAKeyHeld) {
  Studio studio;
  give_mover(studio, "steer", {{"speed", 6}});
  studio.input({.move = {0, 0, 1}}, "hero");
  studio.run_to(0.25);
  studio.must(ClientLeft());
  EXPECT_TRUE(near(position_at(studio, 5), {0, 0, -1.5}));
}

TEST(Path, GoesAlongItsPointsAtConstantSpeedFacingItsTravelAndStops) {
  Studio studio;
  give_mover(studio, "path", {{"points", corner()}, {"speed", 2}});
  EXPECT_TRUE(near(position_at(studio, 0), {0, 0, 0}));
  EXPECT_NEAR(to_degrees(studio.seen().heading), -90, 1e-6);
  EXPECT_TRUE(near(position_at(studio, 7), {10, 0, -4}));
  EXPECT_TRUE(near(position_at(studio, 30), {10, 0, -10}));
  EXPECT_NEAR(to_degrees(studio.seen().heading), 0, 1e-6);
}

TEST(Path, LoopsOrReturns) {
  Studio looping;
  give_mover(looping, "path", {{"points", corner()}, {"speed", 10}, {"end", "loop"}});
  EXPECT_TRUE(near(position_at(looping, 4), {20 - std::sqrt(200), 0, 0}));
  Studio returning;
  give_mover(returning, "path", {{"points", corner()}, {"speed", 10}, {"end", "return"}});
  EXPECT_TRUE(near(position_at(returning, 3.3), {7, 0, 0}));
  EXPECT_TRUE(near(position_at(returning, 4.2), {2, 0, 0}));
}

TEST(Path, OnASplineOfUnevenPointsTheSpeedIsConstantAndItStaysUpright) {
  Studio studio;
  const Value points = Value::List{Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{20, 8, -5}, Vec3{18, 0, -9}};
  give_mover(studio, "path", {{"points", points}, {"curve", "spline"}, {"speed", 3}});
  Vec3 last = position_at(studio, 0);
  for (int tick = 0; tick < 500; ++tick) {
    studio.tick();
    ASSERT_NEAR(glm::distance(studio.seen().position, last) * 60, 3, 0.003);
    ASSERT_TRUE(near(studio.seen().facing() * kUp, kUp));
    last = studio.seen().position;
  }
}

TEST(Path, AClickSendsItStraightThereFromWhereverItIs) {
  Studio studio;
  give_mover(studio, "path", {{"points", corner()}, {"speed", 5}});
  studio.run_to(1);
  give_mover(studio, "", {{"destination", Vec3{2, 0, 4}}});
  EXPECT_TRUE(near(position_at(studio, 1.5), {3.5, 0, 2}));
  EXPECT_TRUE(near(position_at(studio, 9), {2, 0, 4}));
  EXPECT_EQ(studio.seen().segment, 0);

  give_mover(studio, "", {{"position", Vec3{9, 0, 0}}});
  EXPECT_TRUE(near(position_at(studio, 12), {9, 0, 0})) << "it does not walk back after a teleport";
}

TEST(Path, ChangingItsSpeedOrShapeOnTheWayCausesNoJump) {
  Studio studio;
  give_mover(studio, "path", {{"points", corner()}, {"speed", 5}});
  Vec3 last = position_at(studio, 1);
  for (const Params& change : {Params{{"speed", 4}}, Params{{"curve", "spline"}},
                               Params{{"end", "loop"}}, Params{{"points", corner()}}}) {
    give_mover(studio, "", change);
    for (int tick = 0; tick < 30; ++tick) {
      studio.tick();
      ASSERT_LE(glm::distance(studio.seen().position, last), (4.0 / 60) + 1e-6);
      last = studio.seen().position;
    }
  }
}

TEST(Movers, ANewMoverCarriesOnFromWhereTheTargetIs) {
  Studio studio;
  studio.target(standing({5, 0, 5}, 90));
  studio.run_to(1);
  studio.stop_feeding();
  give_mover(studio, "steer", {});
  EXPECT_TRUE(near(position_at(studio, 2), {5, 0, 5}));
  EXPECT_NEAR(to_degrees(studio.seen().heading), 90, 1e-6);

  give_mover(studio, "path", {{"position", Vec3{1, 0, 0}}, {"destination", Vec3{3, 0, 0}}});
  EXPECT_TRUE(near(position_at(studio, 4), {3, 0, 0}));
  give_mover(studio, "steer", {});
  EXPECT_TRUE(near(position_at(studio, 5), {3, 0, 0}));
}

TEST(Movers, SettingAPositionIsATeleportThatCamerasCutFor) {
  Studio studio;
  give_mover(studio, "steer", {});
  studio.camera("chase");
  studio.run_to(1);
  give_mover(studio, "", {{"position", Vec3{1000, 0, 0}}});
  EXPECT_EQ(peak(studio.run_to(2), speed_of), 0);
  EXPECT_TRUE(near(studio.pose().position, {1000, 2, 6}));
  EXPECT_EQ(studio.pose().cut, 2);
}

TEST(Movers, AMovedTargetCannotBeFedAndAFedOneTakesNoInput) {
  Studio studio;
  give_mover(studio, "steer", {});
  studio.must(FeedTargets{.updates = {{"ball"}}});
  EXPECT_TRUE(refused(studio.apply(FeedTargets{.updates = {{"hero"}}}), "", "driven by a mover"));
  EXPECT_TRUE(refused(studio.apply(ApplyInput{"", "ball", {.sequence = 1}}), "", "has no mover"));
  EXPECT_TRUE(refused(studio.apply(SetTarget{.name = "ball"}), "mover", "is required"));
  EXPECT_TRUE(refused(studio.apply(SetTarget{"hero", "", {{"speed", -1}}}), "speed", "0 to"));
}

}  // namespace
}  // namespace camrig::test
