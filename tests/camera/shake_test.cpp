// The `shake.*` stage.
#include "camera/on_screen.h"

namespace camrig::test {
namespace {

// A camera at the origin that would look dead ahead.
void add_still_camera(Studio& studio, Params params = {}, const std::string& name = "cam") {
  studio.target(standing());
  params["eye"] = Vec3(0);
  studio.camera("first_person", std::move(params), name);
}

std::vector<Pose> wobble(Params params, std::uint32_t tick_rate, Seconds length) {
  Studio studio(tick_rate);
  params.emplace("shake.amplitude", 0.5);
  add_still_camera(studio, std::move(params));
  return studio.run_to(length);
}

// Pan, tilt and roll.
Vec3 degrees_of(const Pose& pose) {
  return {yaw_degrees(pose.orientation), pitch_degrees(pose.orientation), slant_of(pose)};
}

Vec3 rms_of(const std::vector<Pose>& poses) {
  Vec3 sum{};
  for (const Pose& pose : poses) {
    sum += degrees_of(pose) * degrees_of(pose);
  }
  return glm::sqrt(sum / static_cast<double>(poses.size()));
}

Degrees shaken_by(const Pose& pose) {
  return angle_between(pose.orientation, kUnrotated);
}

// It happens at once, on the room's clock.
void strike(Studio& studio, Event event) {
  event.kind = "blast";
  studio.must(AddEvent{std::move(event)});
}

TEST(Shake, TheAmplitudeIsTheRmsOfEachAngleAndTheCameraStaysPut) {
  const std::vector<Pose> poses = wobble({{"shake.frequency", 0.6}}, 10, 200);
  EXPECT_TRUE(near(rms_of(poses), Vec3(0.5), 0.015));
  EXPECT_EQ(peak(poses, speed_of), 0);
}

TEST(Shake, IsTheSameAtAnyTickRateAndDiffersBySeed) {
  const std::vector<Pose> coarse = wobble({{"shake.seed", 7}}, 10, 3);
  const std::vector<Pose> fine = wobble({{"shake.seed", 7}}, 120, 3);
  const std::vector<Pose> other = wobble({{"shake.seed", 8}}, 10, 3);
  Degrees apart = 0;
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    ASSERT_TRUE(near(coarse[i].orientation, fine[12 * i].orientation, 1e-9));
    apart = std::max(apart, angle_between(coarse[i].orientation, other[i].orientation));
  }
  EXPECT_GT(apart, 0.5);
}

TEST(Shake, TwiceTheFrequencyIsTheSameWobbleTwiceAsFast) {
  const std::vector<Pose> slow = wobble({{"shake.frequency", 0.2}}, 10, 2);
  const std::vector<Pose> fast = wobble({{"shake.frequency", 0.4}}, 20, 1);
  EXPECT_TRUE(near(fast.back().orientation, slow.back().orientation, 1e-9));
}

TEST(Shake, LooksTheSameThroughALongLens) {
  const Vec3 wide = degrees_of(wobble({}, 10, 1).back());
  const double scale = std::tan(to_radians(3)) / std::tan(to_radians(30));
  EXPECT_TRUE(near(degrees_of(wobble({{"lens.fov", 6}}, 10, 1).back()),
                   wide * Vec3{scale, scale, 1}, 1e-3));
}

TEST(Impulse, FadesWithDistanceAndScalesWithItsSizeAndTheGain) {
  const auto tilt_from = [](const Event& event, const Params& params = {}) {
    Studio studio;
    add_still_camera(studio, params);
    studio.target(standing({0, 0, 40}), "victim");
    studio.run_to(0.5);
    strike(studio, event);
    return pitch_degrees(studio.pose_at(0.55).orientation);
  };
  const Degrees full = tilt_from({.impulse = 1});
  EXPECT_GT(full, 1);
  const auto share = [&](const Event& event, const Params& params = {}) {
    return tilt_from(event, params) / full;
  };
  // It is 1 / (1 + (distance / range)^2).
  EXPECT_NEAR(share({.impulse = 1, .position = Vec3{20, 0, 0}}), 1.0 / 2, 1e-9);
  EXPECT_NEAR(share({.subject = "hero", .other = "victim", .impulse = 1}), 1.0 / 5, 1e-9);
  EXPECT_NEAR(share({.subject = "victim", .impulse = 1}, {{"shake.impulse_range", 40}}), 0.5, 1e-9);
  EXPECT_NEAR(share({.impulse = 3}, {{"shake.impulse_gain", 0.5}}), 1.5, 1e-9);
  EXPECT_EQ(share({.impulse = 1}, {{"shake.impulse_gain", 0}}), 0);
  EXPECT_EQ(share({.impulse = 0}), 0);
}

TEST(Impulse, IsFeltWhenThePlayheadReachesItAndIsOverInASecond) {
  Studio studio;
  add_still_camera(studio, {{"delay", 1}, {"foresight", 0.5}});
  add_still_camera(studio, {}, "live");
  studio.run_to(2 - (1.0 / 60));
  strike(studio, {.impulse = 1});
  const Pose live = studio.pose_at(2.1, "live");
  EXPECT_EQ(peak(studio.run_to(3.5), shaken_by), 0);
  EXPECT_GT(shaken_by(live), 0.5);
  EXPECT_TRUE(near(studio.pose_at(3.6).orientation, live.orientation, 1e-9));
  EXPECT_LT(shaken_by(studio.pose_at(4.45)), 1e-3);
  EXPECT_EQ(shaken_by(studio.pose_at(4.55)), 0);
}

TEST(Impulse, HoweverManyAndHardTheyTurnTheCameraByEightDegreesAtMost) {
  Studio studio;
  add_still_camera(studio);
  studio.run_to(0.1);
  for (int count = 0; count < 20; ++count) {
    strike(studio, {.impulse = 1e6});
  }
  EXPECT_NEAR(peak(studio.run_to(1.5), shaken_by), 8, 0.3);
}

TEST(Impulse, OnlyEventsThatHaveOneWakeTheStage) {
  Studio studio;
  studio.run_to(1);
  const Seconds struck = studio.next_time();
  strike(studio, {.impulse = 1});
  studio.run_to(2);
  strike(studio, {.impulse = 0});
  EXPECT_EQ(studio.room().events().last_impulse(), struck);
}

}  // namespace
}  // namespace camrig::test
