// first_person, viewer and fly. Expected poses come from each rig's defining formula.
#include "support/studio.h"

namespace camrig::test {
namespace {

Studio::Controller holding(const Vec3& move) {
  return [=](Seconds) { return InputState{.move = move}; };
}

void untargeted(Studio& studio, const std::string& rig, Params params) {
  params["target"] = Value();
  studio.camera(rig, std::move(params));
}

TEST(FirstPerson, LookInputSetsYawAndPitchAtTheEye) {
  Studio studio;
  studio.target(standing({1, 0, 2}, 100));
  studio.camera("first_person", {{"eye", Vec3{0, 1.7, 0}}});
  studio.input({.look_degrees = {45, 30}});
  const Pose pose = studio.pose_at(0);
  EXPECT_TRUE(near(pose.position, {1, 1.7, 2}));
  EXPECT_TRUE(near(pose.orientation * kForward, {-0.612372, 0.5, -0.612372}));
  EXPECT_TRUE(near(pose.orientation, xyzw(0.239118, 0.369644, -0.099046, 0.892399)));
}

TEST(FirstPerson, SensitivityScalesAndInvertYReverses) {
  Studio studio;
  studio.target(standing());
  studio.camera("first_person", {{"sensitivity", 0.5}, {"invert_y", true}});
  studio.input({.look_degrees = {40, 20}});
  EXPECT_NEAR(yaw_degrees(studio.pose_at(0).orientation), 20, 1e-9);
  EXPECT_NEAR(pitch_degrees(studio.pose().orientation), -10, 1e-9);
}

TEST(FirstPerson, TurningBackFromALimitRespondsAtOnce) {
  Studio studio;
  studio.target(standing());
  studio.camera("first_person", {{"max_pitch", 50}});
  studio.input({.look_degrees = {0, 400}});
  EXPECT_NEAR(pitch_degrees(studio.pose_at(0.1).orientation), 50, 1e-9);
  studio.input({.look_degrees = {0, 395}});
  studio.tick();
  EXPECT_NEAR(pitch_degrees(studio.pose().orientation), 45, 1e-9);
}

TEST(FirstPerson, InACockpitTheEyeAndViewBankWithTheTarget) {
  Studio studio;
  const Quat body = turn_about(kUp, 30) * turn_about(kForward, 90);
  studio.target([&](Seconds) { return Placed{{}, body}; });
  studio.camera("first_person", {{"relative", true}, {"eye", Vec3{0, 1, -2}}, {"yaw", 20}});
  EXPECT_TRUE(near(studio.pose_at(0).position, body * Vec3{0, 1, -2}));
  EXPECT_TRUE(near(studio.pose().orientation, body * turn_about(kUp, 20)));
}

TEST(FirstPerson, SettingAnAngleToTheValueThatItHadStillSetsTheView) {
  Studio studio;
  studio.target(standing());
  studio.camera("first_person", {{"yaw", 10}});
  studio.input({.look_degrees = {700, 5}});
  studio.run_to(1);
  studio.set({{"sensitivity", 2}});
  EXPECT_NEAR(yaw_degrees(studio.pose_at(2).orientation), -10, 1e-9);
  studio.set({{"yaw", 10}});
  EXPECT_LT(peak(studio.run_to(7), turn_rate_of), 50) << "the short way, 20 degrees";
  EXPECT_NEAR(yaw_degrees(studio.pose().orientation), 10, 1e-6);
  EXPECT_NEAR(pitch_degrees(studio.pose().orientation), 5, 1e-6);
}

TEST(LookInput, At720DegreesASecondWithHalfASecondOfSmoothingNeverReverses) {
  for (const char* rig : {"first_person", "orbit", "boom", "viewer", "fly"}) {
    Studio studio;
    studio.target(standing());
    Params params{{"look_smoothing", 0.5}, {"smoothing", 0.5}};
    params["target"] = rig == std::string("fly") ? Value() : Value("hero");
    studio.camera(rig, params);
    studio.drive([](Seconds t) { return InputState{.look_degrees = {720 * std::min(t, 3.0), 0}}; });
    Degrees turned = 0;
    for (const Pose& pose : studio.run_to(10)) {
      ASSERT_GE(pose.angular_velocity.y, -1e-9) << rig;
      turned += to_degrees(pose.angular_velocity.y) / 60;
    }
    EXPECT_NEAR(turned, 2160, 1e-3) << rig;
  }
}

TEST(Viewer, SitsOnItsSphereRoundAPoint) {
  Studio studio;
  untargeted(studio, "viewer",
             {{"distance", 1}, {"azimuth", 45}, {"elevation", 30}, {"pivot", Vec3{10, 0, 0}}});
  EXPECT_TRUE(near(studio.pose_at(0).position, {10.612372, 0.5, 0.612372}));
}

TEST(Viewer, NeverFlipsAtAPole) {
  Studio studio;
  untargeted(studio, "viewer", {{"azimuth", 30}});
  studio.drive([](Seconds t) { return InputState{.look_degrees = {0, 300 * std::sin(t)}}; });
  for (const Pose& pose : studio.run_to(7)) {
    ASSERT_TRUE(near(pose.orientation * kRight, turn_about(kUp, 30) * kRight));
  }
}

TEST(Viewer, PanningByOnePictureHeightMovesTheCentreByThatMuch) {
  Studio studio;
  untargeted(studio, "viewer", {{"distance", 5}, {"elevation", 0}, {"lens.fov", 90}});
  studio.input({.pan = {1, 0.5}});
  EXPECT_TRUE(near(studio.pose_at(3).position, {10, 5, 5}));
  EXPECT_TRUE(near(studio.pose().orientation, kUnrotated));
  studio.set({{"pivot", Vec3(0)}});
  EXPECT_TRUE(near(studio.pose_at(9).position, {0, 0, 5}));
}

TEST(Viewer, FitsASphereToTheNarrowerSideOfThePicture) {
  for (const double aspect : {2.0, 0.5}) {
    Studio studio;
    untargeted(studio, "viewer", {{"fit_radius", 3}, {"lens.fov", 60}, {"lens.aspect", aspect}});
    const double half_angle = std::atan(std::tan(to_radians(30)) * std::min(aspect, 1.0));
    EXPECT_NEAR(glm::length(studio.pose_at(0).position), 3 / std::sin(half_angle), 1e-9);
  }
}

TEST(Fly, ForwardHeldForTwoSecondsAtSpeedFiveGoesTenMetres) {
  Studio studio;
  untargeted(studio, "fly", {{"speed", 5}, {"smoothing", 0}});
  studio.drive(holding({0, 0, 1}));
  EXPECT_TRUE(near(studio.pose_at(2).position, {0, 0, -10}));
}

TEST(Fly, MovesAlongItsOwnAxesAndDiagonalsAreNoFaster) {
  Studio studio;
  untargeted(studio, "fly", {{"smoothing", 0}, {"yaw", 90}, {"position", Vec3{1, 1, 1}}});
  studio.drive(holding({1, 1, 1}));
  EXPECT_TRUE(near(studio.pose_at(1).position, 1.0 + (Vec3{-1, 1, -1} * 5.0 / std::sqrt(3))));
}

TEST(Fly, LoopsWithoutGimbalLock) {
  Studio studio;
  untargeted(studio, "fly", {{"keep_level", false}, {"smoothing", 0}});
  studio.drive(
      [](Seconds t) { return InputState{.look_degrees = {0, 90 * t}, .move = {0, 0, 1}}; });
  const Metres radius = 5 / to_radians(90);
  for (const Pose& pose : studio.run_to(4)) {
    const Quat loop = turn_about(kRight, 90 * pose.time);
    ASSERT_TRUE(near(pose.orientation, loop));
    ASSERT_TRUE(near(pose.position, (kUp - (loop * kUp)) * radius, 1e-3));
  }
}

TEST(Fly, RollsOnlyWhenItNeedNotStayLevel) {
  for (const bool level : {false, true}) {
    Studio studio;
    untargeted(studio, "fly", {{"keep_level", level}});
    studio.input({.roll_degrees = 30});
    EXPECT_TRUE(near(studio.pose_at(0).orientation, turn_about({0, 0, 1}, level ? 0 : 30)));
  }
}

TEST(Fly, WhenLevelItsPitchStopsAtTheVerticalAndKeepsItsHeading) {
  Studio studio;
  untargeted(studio, "fly", {{"yaw", 40}});
  studio.input({.look_degrees = {0, 200}});
  studio.run_to(0.1);
  studio.input({.look_degrees = {0, 110}});
  EXPECT_TRUE(near(studio.pose_at(0.2).orientation, turn_about(kUp, 40)));
}

TEST(Fly, FocusedOnATargetItCirclesAtTheSameDistanceAndStopsShortOfIt) {
  Studio studio;
  studio.target(standing());
  studio.camera("fly", {{"position", Vec3{0, 0, 10}}, {"smoothing", 0}});
  studio.drive(holding({1, 0, 0}));
  EXPECT_TRUE(near(studio.pose_at(3).position, 10.0 * Vec3{std::sin(1.5), 0, std::cos(1.5)}, 0.01));
  EXPECT_LT(off_centre(studio.pose(), {}), 1e-6);
  studio.drive(holding({0, 0, 1}));
  EXPECT_LT(peak(studio.run_to(8), turn_rate_of), 1e-6);
  EXPECT_NEAR(glm::length(studio.pose().position), 0.25, 1e-9);
}

TEST(Fly, TakesOffFromWhereTheLastRigLeftTheCamera) {
  Studio studio;
  studio.target(standing({3, 0, 4}, 50));
  studio.camera("chase");
  const Pose before = studio.pose_at(1);
  untargeted(studio, "fly", {});
  for (const Pose& pose : studio.run_to(3)) {
    ASSERT_TRUE(near(pose.position, before.position));
    ASSERT_TRUE(near(pose.orientation, before.orientation));
  }
}

TEST(Fly, ASpeedLimitBelowItsSpeedLeavesNothingToMakeUpAfterwards) {
  Studio studio;
  untargeted(studio, "fly", {{"max_speed", 1}});
  studio.drive([](Seconds t) { return InputState{.move = {0, 0, t <= 2 ? 1 : 0}}; });
  EXPECT_NEAR(studio.pose_at(9).position.z, -2, 1e-6);
}

TEST(FirstPerson, ACockpitAheadOfTheOriginGoesRoundALoopAtAnEvenSpeed) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{}, turn_about(kRight, 90 * t)}; });
  studio.camera("first_person", {{"relative", true}, {"pivot", Vec3{0, 0, -2}}, {"eye", Vec3(0)}});
  EXPECT_NEAR(peak(studio.run_to(4), speed_of), 2 * to_radians(90), 1e-3);
}

TEST(Fly, AClientThatVanishesWithAKeyHeldCausesNoRunaway) {
  Studio studio;
  untargeted(studio, "fly", {});
  studio.input({.move = {0, 0, 1}});
  EXPECT_NEAR(studio.pose_at(10).position.z, -5 * Driver::kHoldSeconds, 0.1);
}

}  // namespace
}  // namespace camrig::test
