// The lens that holds a subject's size.
#include "camera/on_screen.h"

namespace camrig::test {
namespace {

// Dead ahead, at `distance(t)`.
template <typename Distance>
Motion ahead_at(Distance distance) {
  return [=](Seconds t) { return Placed{{0, 0, -distance(t)}}; };
}

// The share of the picture's height that 1.8 m fills.
double size_on(const Pose& pose, Metres distance) {
  return 1.8 / (distance * picture_height(pose));
}

TEST(Lens, HoldsTheSubjectsSizeBetweenItsNarrowestAndWidest) {
  Studio studio;
  studio.target(ahead_at([](Seconds t) { return 2 + (30 * t); }));
  bare_tripod(studio, {{"lens.subject_size", 0.25},
                       {"lens.subject_height", 3},
                       {"lens.tolerance", 0},
                       {"lens.smoothing", 0},
                       {"lens.max_rate", 1000},
                       {"lens.min_fov", 10},
                       {"lens.max_fov", 70}});
  for (const Pose& pose : studio.run_to(3)) {
    const Degrees fov = to_degrees(2 * std::atan(3 / 0.25 / 2 / (2 + (30 * pose.time))));
    ASSERT_NEAR(pose.fov_degrees, std::clamp(fov, 10.0, 70.0), 1e-9);
  }
}

TEST(Lens, ZoomsOnAMovingRigToo) {
  Studio studio;
  studio.target(standing());
  studio.camera("orbit", {{"distance", 12}, {"lens.subject_size", 0.5}});
  EXPECT_NEAR(size_on(studio.pose_at(0.1), 12), 0.5, 1e-9);
}

TEST(Lens, ATripodZoomsUnlessItIsGivenOnlyAFieldOfView) {
  Studio studio;
  studio.target(standing({0, 0, -50}));
  studio.camera("tripod", {{"position", Vec3(0)}});
  studio.camera("tripod", {{"position", Vec3(0)}, {"lens.fov", 35}}, "fixed");
  EXPECT_NEAR(size_on(studio.pose_at(0.1), 50), 0.1, 1e-9);
  EXPECT_EQ(studio.pose("fixed").fov_degrees, 35);
  EXPECT_TRUE(refused(studio.apply(SetCamera{.name = "cam", .params = {{"lens.min_fov", 61}}}),
                      "lens.min_fov", "above lens.max_fov"));
}

TEST(Lens, DoesNotPumpForASubjectThatRecedesByFitsAndStarts) {
  // Each step back is 0.2 of a natural logarithm, within twice the tolerance of log 1.15.
  const auto distance = [](Seconds t) {
    return 30 * std::exp((t / 10) + (0.12 * std::sin(4 * t)));
  };
  Studio studio;
  studio.target(ahead_at(distance));
  studio.camera("tripod", {{"position", Vec3(0)}});
  Degrees last = studio.pose_at(0).fov_degrees;
  for (const Pose& pose : studio.run_to(8)) {
    ASSERT_LE(pose.fov_degrees, std::exchange(last, pose.fov_degrees) + 1e-12);
  }
  studio.target(standing({0, 0, -distance(8)}));
  EXPECT_NEAR(size_on(studio.pose_at(20), distance(8)), 0.1 / 1.15, 1e-4);
}

TEST(Lens, ZoomsNoFasterThanItsRateInDoublings) {
  Studio studio;
  studio.target(ahead_at([](Seconds t) { return 20 * std::exp2(t); }));
  bare_tripod(studio, {{"lens.subject_size", 0.1},
                       {"lens.tolerance", 0},
                       {"lens.smoothing", 0},
                       {"lens.max_rate", 0.25}});
  const double first = picture_height(studio.pose_at(0));
  EXPECT_NEAR(first / picture_height(studio.pose_at(2)), std::sqrt(2), 1e-9);
}

// As the distance grows by e^(t / 4), a lag of 0.4 s leaves the subject e^0.1 times too small.
TEST(Lens, TrailsByItsSmoothingAndWithForesightNotAtAll) {
  const auto distance = [](Seconds t) { return 20 * std::exp(t / 4); };
  for (const double foresight : {0.0, 1.0}) {
    Studio studio;
    studio.target(ahead_at(distance));
    bare_tripod(studio, {{"lens.subject_size", 0.1},
                         {"lens.tolerance", 0},
                         {"lens.smoothing", 0.4},
                         {"foresight", foresight}});
    const Pose pose = studio.pose_at(6);
    EXPECT_NEAR(size_on(pose, distance(pose.time)), foresight > 0 ? 0.1 : 0.1 / std::exp(0.1),
                1e-6);
  }
}

TEST(Lens, WithForesightStartsToZoomBeforeTheSubjectLeaves) {
  Studio studio;
  studio.target(ahead_at([](Seconds t) { return 30 + (20 * std::max(t - 3, 0.0)); }));
  studio.camera("tripod", {{"position", Vec3(0)}, {"foresight", 2}});
  EXPECT_NEAR(size_on(studio.pose_at(2.5), 30), 0.1, 1e-9);
  EXPECT_GT(size_on(studio.pose_at(5), 30), 0.105);
}

}  // namespace
}  // namespace camrig::test
