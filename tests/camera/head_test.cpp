#include "support/studio.h"

namespace camrig::test {
namespace {

// The camera "eye" rides on the target "drone", which is where `bearing` says: 5 m from the
// origin, that many degrees to the left of -Z.
void add_watched(Studio& studio, const std::function<Degrees(Seconds)>& bearing,
                 Seconds delay = 0) {
  studio.target([=](Seconds t) { return Placed{turn_about(kUp, bearing(t)) * kForward * 5.0}; },
                "drone");
  studio.camera(
      "first_person",
      {{"target", "drone"}, {"eye", Vec3(0)}, {"yaw", 25}, {"pitch", 10}, {"delay", delay}}, "eye");
}

Quat on_body(const Pose& pose) {
  EXPECT_TRUE(pose.local_orientation);
  return pose.local_orientation.value_or(kUnrotated);
}

TEST(Head, LooksAtTheCameraWithAnglesRelativeToTheBody) {
  Studio studio;
  studio.target(standing({}, 100));
  add_watched(studio, [](Seconds) { return 130; });
  studio.camera("head", {{"watch", "eye"}});
  EXPECT_TRUE(near(studio.pose_at(0).orientation, turn_about(kUp, 130)));
  EXPECT_TRUE(near(on_body(studio.pose()), turn_about(kUp, 30)));
}

TEST(Head, CanLookAlongTheCamerasView) {
  Studio studio;
  studio.target(standing());
  add_watched(studio, [](Seconds) { return 180; });
  studio.camera("head", {{"watch", "eye"}, {"gaze", "along"}});
  EXPECT_TRUE(near(studio.pose_at(0).orientation, turn_about(kUp, 25) * turn_about(kRight, 10)));
}

TEST(Head, AsTheCameraPassesBehindItReturnsThroughTheFrontEvenWithNoSmoothing) {
  for (const Seconds smoothing : {0.0, 0.3}) {
    Studio studio;
    studio.target(standing());
    add_watched(studio, [](Seconds t) { return 45 * t; });
    studio.camera("head", {{"watch", "eye"}, {"smoothing", smoothing}});
    std::vector<Pose> poses = studio.run_to(4.5);
    EXPECT_NEAR(yaw_degrees(poses.back().orientation), 0, 0.01) << "at rest";
    std::ranges::copy(studio.run_to(9), std::back_inserter(poses));
    EXPECT_LE(peak(poses, [](const Pose& pose) { return std::abs(yaw_degrees(pose.orientation)); }),
              80);
    EXPECT_LT(peak(poses, turn_rate_of), 350);
    EXPECT_NEAR(yaw_degrees(poses.back().orientation), 45 * (1 - smoothing), 0.01)
        << "following again";
  }
}

TEST(Head, ACameraThatHoversAtTheLimitDoesNotMakeItFlicker) {
  Studio studio;
  studio.target(standing());
  add_watched(studio, [](Seconds t) { return 79 + (5 * std::sin(6 * t)); });
  studio.camera("head", {{"watch", "eye"}});
  studio.run_to(4);
  EXPECT_LT(peak(studio.run_to(8), turn_rate_of), 0.01);
}

TEST(Head, ACrookedBoneEndsUpWithItsOwnAxesFacingTheCamera) {
  Studio studio;
  studio.target(standing({}, 10));
  add_watched(studio, [](Seconds) { return 50; });
  studio.camera("head",
                {{"watch", "eye"}, {"bone_forward", Vec3{0, 2, 0}}, {"bone_up", Vec3{-1, 0, 0}}});
  const Quat bone = studio.pose_at(0).orientation;
  EXPECT_TRUE(near(bone * Vec3{0, 1, 0}, turn_about(kUp, 50) * kForward));
  EXPECT_TRUE(near(bone * Vec3{-1, 0, 0}, kUp));
  EXPECT_TRUE(near(turn_about(kUp, 10) * on_body(studio.pose()), bone));
}

TEST(Head, SeesTheCameraAtItsOwnPlayhead) {
  Studio studio;
  studio.target(standing());
  add_watched(studio, [](Seconds t) { return 10 * t; }, 0.5);
  studio.camera("head", {{"watch", "eye"}, {"smoothing", 0}, {"delay", 3}});
  EXPECT_NEAR(yaw_degrees(studio.pose_at(8).orientation), 50, 1e-6);
}

TEST(Head, RestsAndSaysSoWhenTheCameraIsRemoved) {
  Studio studio;
  studio.target(standing());
  add_watched(studio, [](Seconds) { return 50; });
  studio.camera("head", {{"watch", "eye"}});
  studio.run_to(1);
  studio.must(RemoveCamera{"eye"});
  EXPECT_LT(peak(studio.run_to(6), turn_rate_of), 150);
  EXPECT_TRUE(near(studio.pose().orientation, kUnrotated));
  EXPECT_EQ(studio.pose().status, PoseStatus::Holding);
}

TEST(Head, MayNotWatchItselfEvenThroughAnother) {
  Studio studio;
  studio.camera("head", {{"watch", "b"}}, "a");
  EXPECT_TRUE(refused(studio.apply(SetCamera{.name = "a", .params = {{"watch", "a"}}}), "watch",
                      "would watch itself"));
  EXPECT_TRUE(refused(studio.apply(SetCamera{"b", "head", {{"target", "x"}, {"watch", "a"}}}),
                      "watch", "through 'a'"));
}

}  // namespace
}  // namespace camrig::test
