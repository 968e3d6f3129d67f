#include <complex>

#include "support/studio.h"

namespace camrig::test {
namespace {

// The largest distance of a `follow` camera with no offset from `wanted`, once it has settled.
Metres worst_error(Studio& studio, const std::function<Vec3(Seconds)>& wanted) {
  studio.run_to(12);
  return peak(studio.run_to(20),
              [&](const Pose& pose) { return glm::distance(pose.position, wanted(pose.time)); });
}

Motion going_round(double radians_a_second) {
  return
      [=](Seconds t) { return Placed{turn_about(kUp, to_degrees(radians_a_second * t)) * kRight}; };
}

TEST(Foresight, ASteadyTargetIsFollowedWithNoLagByEveryRigThatTrails) {
  for (const char* rig :
       {"follow", "chase", "boom", "orbit", "turntable", "viewer", "first_person"}) {
    Studio studio;
    studio.target(cruising({6, 1, -8}));
    studio.camera(rig, {{"foresight", 1}, {"smoothing", 0.4}});
    studio.camera(rig, {{"foresight", 1}, {"smoothing", 0}}, "rigid");
    for (const Seconds time : {1.0, 1.2, 30.0}) {
      studio.run_to(time);
      EXPECT_TRUE(near(studio.pose().position, studio.pose("rigid").position, 1e-5)) << rig;
      EXPECT_TRUE(near(studio.pose().orientation, studio.pose("rigid").orientation)) << rig;
    }
  }
}

// The minimiser of |c - p|^2 + (lag^4 / 4) |c''|^2 scales each frequency w by 1 / (1 + (w lag)^4 /
// 4).
TEST(Foresight, WithEnoughOfItThePathIsTheOptimumAtAnyTickRate) {
  for (const std::uint32_t rate : {30, 60, 240}) {
    for (const double w : {1.0, 4.0}) {
      Studio studio(rate);
      studio.target(going_round(w));
      studio.camera("follow", {{"offset", Vec3(0)}, {"foresight", 4}, {"smoothing", 0.3}});
      const double gain = 1 / (1 + (std::pow(w * 0.3, 4) / 4));
      EXPECT_LT(worst_error(studio, [&](Seconds t) { return going_round(w)(t).position * gain; }),
                0.003);
    }
  }
}

TEST(Foresight, TheMoreThereIsTheCloserTheCameraStaysStartingFromThePlainSpring) {
  const auto error_with = [](Seconds foresight) {
    Studio studio;
    studio.target(going_round(1.5));
    studio.camera("follow", {{"offset", Vec3(0)}, {"foresight", foresight}, {"smoothing", 0.3}});
    return worst_error(studio, [](Seconds t) { return going_round(1.5)(t).position; });
  };
  const double spring = std::abs(1.0 - (1.0 / std::pow(std::complex(1.0, 1.5 * 0.15), 2)));
  EXPECT_NEAR(error_with(0), spring, 1e-3);
  EXPECT_NEAR(error_with(0.001), spring, 1e-3);
  double last = spring;
  for (const Seconds foresight : {0.02, 0.05, 0.1, 0.2, 0.5}) {
    const double error = error_with(foresight);
    EXPECT_LT(error, last) << foresight;
    last = error;
  }
}

TEST(Foresight, TheHeadingTurnsWithTheTargetAndBeginsBeforeIt) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{}, turn_about(kUp, 100 * std::max(t - 5, 0.0))}; });
  studio.camera("chase", {{"foresight", 2}});
  EXPECT_GT(yaw_degrees(studio.pose_at(2 + 4.9).orientation), 3);
  EXPECT_NEAR(short_turn(1000, yaw_degrees(studio.pose_at(2 + 15).orientation)), 0, 1e-3);
}

TEST(Foresight, NeverLooksAcrossATeleport) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{t < 5 ? 0 : 1000, 0, -4 * t}}; });
  studio.camera("follow", {{"offset", Vec3{0, 5, 10}}, {"foresight", 1}});
  for (const Pose& pose : studio.run_to(9)) {
    const bool after = pose.time > 5 - 1e-9;
    ASSERT_TRUE(near(pose.position, {after ? 1000 : 0, 5, 10 - (4 * pose.time)}, 0.02))
        << pose.time;
    ASSERT_EQ(pose.cut, after ? 2 : 1);
  }
}

TEST(Foresight, SeesNothingLaterThanNowLessDelayEvenWhileItIsBeingRaised) {
  Studio studio;
  studio.target([](Seconds t) { return Placed{{std::max(t - 4, 0.0), 0, 0}}; });
  studio.camera("follow", {{"delay", 2}, {"foresight", 0.1}});
  studio.run_to(5);
  studio.set({{"foresight", 0.6}});
  EXPECT_LT(peak(studio.run_to(6), speed_of), 1e-9);
  EXPECT_GT(peak(studio.run_to(6.1), speed_of), 1e-3);
}

TEST(Foresight, TakesAFeedsJitterOutOfTheAim) {
  const auto shake_with = [](Seconds foresight) {
    Studio studio;
    studio.target([](Seconds t) { return Placed{{(10 * t) + (0.05 * std::sin(60 * t)), 0, 0}}; });
    studio.camera("follow", {{"foresight", foresight}});
    studio.run_to(5);
    return peak(studio.run_to(8), turn_rate_of);
  };
  EXPECT_LT(shake_with(1), shake_with(0) / 50);
}

}  // namespace
}  // namespace camrig::test
