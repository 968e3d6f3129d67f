#include "support/studio.h"

namespace camrig::test {
namespace {

Value member(const char* name, double weight, Metres radius = 1) {
  return Params{{"target", name}, {"weight", weight}, {"radius", radius}};
}

void film_group(Studio& studio, const std::string& rig, Value targets, Params more = {}) {
  more.emplace("targets", std::move(targets));
  more.emplace("target", Value());
  studio.camera(rig, std::move(more));
}

// A camera that is rigidly at the group's centre.
void ride_centre(Studio& studio, Value targets, Params more = {}) {
  more.emplace("offset", Vec3(0));
  more.emplace("smoothing", 0);
  film_group(studio, "follow", std::move(targets), std::move(more));
}

void place_pair(Studio& studio) {
  studio.target(standing(), "a");
  studio.target(standing({20, 0, 0}), "b");
}

void take_out(Studio& studio, const std::string& name) {
  studio.stop_feeding(name);
  studio.must(RemoveTarget{name});
}

// Towards the nearer edge of a 16:9 picture: 0 in the middle, 1 on the edge.
double edgeward(const Pose& pose, const Vec3& point) {
  const Vec3 seen = glm::conjugate(pose.orientation) * (point - pose.position);
  return std::max(std::abs(seen.x) * 9 / 16, std::abs(seen.y)) /
         (std::max(-seen.z, 1e-9) * std::tan(to_radians(pose.fov_degrees / 2)));
}

// In m/s². There must be no cut.
double peak_acceleration(const std::vector<Pose>& poses) {
  double most = 0;
  for (std::size_t i = 1; i < poses.size(); ++i) {
    EXPECT_EQ(poses[i].cut, poses[i - 1].cut);
    most = std::max(most, 60 * glm::distance(poses[i].velocity, poses[i - 1].velocity));
  }
  return most;
}

TEST(Targets, AnyRigFilmsTheWeightedCentreAndTheCommonHeading) {
  Studio studio;
  studio.target(standing({0, 0, 0}, 80), "a");
  studio.target(standing({8, 0, 4}, 100), "b");
  studio.target(standing({8, 0, 4}, 90), "c");
  studio.target(standing({500, 0, 0}), "extra");
  film_group(studio, "chase", Value::List{"a", "b", member("c", 2), member("extra", 0), "absent"},
             {{"distance", 10}, {"height", 5}, {"pivot", Vec3{0, 1, 0}}});
  EXPECT_TRUE(near(studio.pose_at(0.1).position, {16, 6, 3}));
}

TEST(Targets, AGroupOfOneIsFilmedAsThatTargetIs) {
  for (const Seconds foresight : {0.0, 0.5}) {
    Studio studio;
    studio.target(
        [](Seconds t) { return Placed{{5 * std::sin(t), 0, -6 * t}, turn_about(kUp, 50 * t)}; });
    film_group(studio, "chase", Value::List{"hero"}, {{"foresight", foresight}});
    studio.camera("chase", {{"foresight", foresight}}, "single");
    studio.run_to(2);
    EXPECT_TRUE(near(studio.pose().position, studio.pose("single").position));
    EXPECT_TRUE(near(studio.pose().orientation, studio.pose("single").orientation));
  }
}

TEST(Targets, MembersThatFaceOppositeWaysDoNotSpinTheCamera) {
  Studio studio;
  studio.target(standing({}, 90), "a");
  studio.target([](Seconds t) { return Placed{{4, 0, 0}, turn_about(kUp, 270 + 9 * std::sin(t))}; },
                "b");
  film_group(studio, "chase", Value::List{"a", "b"});
  EXPECT_LT(peak(studio.run_to(4), turn_rate_of), 0.1);
}

// Each way takes the centre between x = 10 and x = 0. The fade is p = 3u² - 2u³ over 1.5 s, and
// 20 p / (1 + p) then peaks at 10.9 m/s.
TEST(Targets, AMemberFadesHoweverItGoes) {
  const std::vector<std::function<void(Studio&)>> ways = {
      [](Studio& studio) { take_out(studio, "b"); },
      [](Studio& studio) { studio.stop_feeding("b"); },
      [](Studio& studio) { studio.set({{"targets", Value::List{"a"}}}); },
      [](Studio& studio) {
        studio.must(FeedTargets{.updates = {{.name = "b", .teleport = true}}});
        studio.stop_feeding("b");
        studio.tick();
        studio.target(standing(), "b");
      },
  };
  for (const auto& leave : ways) {
    for (const Seconds foresight : {0.0, 0.5}) {
      Studio studio;
      place_pair(studio);
      ride_centre(studio, Value::List{"a", "b"}, {{"foresight", foresight}});
      EXPECT_TRUE(near(studio.pose_at(1).position, {10, 0, 0}));
      leave(studio);
      const std::vector<Pose> poses = studio.run_to(5.2);
      EXPECT_LT(peak(poses, speed_of), 11.5);
      EXPECT_LT(peak_acceleration(poses), 60);
      EXPECT_TRUE(near(poses.back().position, Vec3(0)));
      EXPECT_EQ(poses.back().cut, 1);
    }
  }
}

TEST(Targets, AnOutageLosesNobodyAndNorDoesATargetThatWasPlacedOnce) {
  Studio studio;
  place_pair(studio);
  studio.must(FeedTargets{.updates = {{"goal", {40, 0, 0}}}});
  ride_centre(studio, Value::List{"a", "b", "goal"}, {{"members.timeout", 0.5}});
  studio.run_to(1);
  studio.stop_feeding("a");
  studio.run_to(1.1);
  studio.stop_feeding("b");
  EXPECT_EQ(studio.pose_at(3).status, PoseStatus::Holding);
  studio.target(standing(), "a");
  studio.run_to(3.1);
  place_pair(studio);
  EXPECT_LT(peak(studio.run_to(5), speed_of), 1e-9);
  EXPECT_TRUE(near(studio.pose().position, {20, 0, 0}));
  EXPECT_EQ(studio.pose().status, PoseStatus::Tracking);
}

TEST(Targets, AGroupThatTeleportsAsOneIsCutTo) {
  Studio studio;
  place_pair(studio);
  ride_centre(studio, Value::List{"a", "b"}, {{"foresight", 0.5}, {"smoothing", 0.3}});
  studio.run_to(1);
  studio.stop_feeding("a");
  studio.stop_feeding("b");
  studio.must(FeedTargets{.updates = {{.name = "a", .position = {1000, 0, 0}, .teleport = true},
                                      {.name = "b", .position = {1020, 0, 0}, .teleport = true}}});
  EXPECT_LT(peak(studio.run_to(2), speed_of), 1e-6);
  EXPECT_TRUE(near(studio.pose().position, {1010, 0, 0}));
  EXPECT_EQ(studio.pose().cut, 2);
}

TEST(Targets, ForesightTakesTheLagOutThoughAMemberHasStalled) {
  Studio studio;
  studio.target(cruising({10, 0, 0}), "a");
  studio.must(FeedTargets{.updates = {{"goal"}}});
  ride_centre(studio, Value::List{"a", "goal"}, {{"foresight", 1}, {"smoothing", 0.3}});
  const Pose pose = studio.pose_at(4);
  EXPECT_NEAR(pose.position.x, 5 * pose.time, 0.01);
}

TEST(Targets, AnAutomaticDelayCoversTheSlowestMember) {
  Studio studio;
  studio.target(standing(), "fast");
  ride_centre(studio, Value::List{"fast", "slow"}, {{"delay", "auto"}});
  studio.camera("follow", {{"target", "slow"}, {"delay", "auto"}}, "single");
  for (int sample = 0; sample < 16; ++sample) {
    studio.must(FeedTargets{.updates = {{"slow", {sample, 0, 0}}}});
    studio.run_to(0.25 * (sample + 1));
  }
  EXPECT_LT(studio.pose().time, 4 - 0.25);
  EXPECT_NEAR(studio.pose().time, studio.pose("single").time, 1e-9);
}

TEST(Targets, AreRefusedWhenEmptyRepeatedOrGivenWithATarget) {
  const auto setting = [](Params params) {
    return Studio().apply(SetCamera{"cam", "follow", std::move(params)});
  };
  EXPECT_TRUE(refused(setting({{"targets", Value::List{}}}), "targets", "at least one"));
  EXPECT_TRUE(refused(setting({{"targets", Value::List{7, "7"}}}), "targets", "lists '7' twice"));
  EXPECT_TRUE(refused(setting({{"target", "a"}, {"targets", Value::List{"b"}}}), "target",
                      "together with targets"));
}

// Spheres of radius 1 at x = -10 and 10, seen level through a square picture with a margin of 0.1.
// An edge of slope k touches them from (10 + sqrt(1 + k²)) / k away.
TEST(GroupRig, DolliesFirstAndThenZooms) {
  const auto framed = [](Params params) {
    Studio studio;
    place_pair(studio);
    params.merge(Params{{"elevation", 0}, {"margin", 0.1}, {"lens.aspect", 1}});
    film_group(studio, "group", Value(), std::move(params));
    const Pose pose = studio.pose_at(0.2);
    EXPECT_NEAR(pose.position.x, 10, 1e-9);
    return Vec3{pose.position.z, pose.fov_degrees, 0};
  };
  const auto distance_at = [](Degrees fov) {
    const double slope = 0.8 * std::tan(to_radians(fov / 2));
    return (10 + std::hypot(1, slope)) / slope;
  };
  EXPECT_TRUE(near(framed({}), {distance_at(60), 60, 0}));
  EXPECT_TRUE(near(framed({{"max_distance", distance_at(75)}}), {distance_at(75), 75, 0}));
  EXPECT_TRUE(near(framed({{"max_distance", 5}}), {5, 90, 0}));
  EXPECT_TRUE(near(framed({{"min_distance", distance_at(30)}}), {distance_at(30), 60, 0}));
  EXPECT_TRUE(near(framed({{"min_distance", distance_at(30)}, {"lens.min_fov", 10}}),
                   {distance_at(30), 30, 0}));
}

TEST(GroupRig, AMember20MetresAwayJoinsAndThenAllLeaveWithNoPop) {
  Studio studio;
  studio.target(standing(), "a");
  film_group(studio, "group", Value(),
             {{"elevation", 0}, {"min_distance", 4}, {"max_distance", 10}});
  std::vector<Pose> poses = studio.run_to(1);
  const auto run_to = [&](Seconds time) {
    std::ranges::copy(studio.run_to(time), std::back_inserter(poses));
    return poses.back();
  };
  place_pair(studio);
  EXPECT_LT(edgeward(run_to(5), {20, 0, 0}), 0.84);
  EXPECT_NEAR(studio.pose().position.z, 10, 0.01);
  take_out(studio, "b");
  EXPECT_NEAR(run_to(15).position.z, 4, 0.05);
  take_out(studio, "a");
  EXPECT_EQ(run_to(16).status, PoseStatus::Holding);
  EXPECT_EQ(run_to(18).status, PoseStatus::TargetLost);

  EXPECT_LT(peak_acceleration(poses), 20);
  Degrees fov = 60;
  for (const Pose& pose : poses) {
    ASSERT_TRUE(pose.position.z >= 4 && pose.position.z <= 10) << pose.time;
    ASSERT_LT(std::abs(pose.fov_degrees - std::exchange(fov, pose.fov_degrees)), 0.5) << pose.time;
    ASSERT_LT(edgeward(pose, Vec3(0)), 0.84) << pose.time;
  }

  studio.target(standing({300, 0, 0}), "c");
  EXPECT_TRUE(near(studio.pose_at(18.1).position, {300, 0, 4}));
  EXPECT_EQ(studio.pose().cut, 2);
}

TEST(GroupRig, DoesNotPumpAsItsMembersSway) {
  for (const Seconds foresight : {0.0, 1.0}) {
    Studio studio;
    const auto sway = [](Seconds t) { return Vec3{10 + (0.6 * std::sin(4 * t)), 0, 0}; };
    studio.target([=](Seconds t) { return Placed{sway(t)}; }, "a");
    studio.target([=](Seconds t) { return Placed{-sway(t)}; }, "b");
    film_group(studio, "group", Value(), {{"foresight", foresight}});
    studio.run_to(5);
    EXPECT_LT(peak(studio.run_to(7), speed_of), 0.01);
    EXPECT_NEAR(studio.pose().fov_degrees, 60, 1e-9);
  }
}

TEST(GroupRig, MakesRoomForItsOwnLagBehindAGroupOnTheMove) {
  Studio studio;
  studio.target(cruising({10, 0, 0}), "a");
  studio.target(cruising({10, 0, 0}, {4, 0, 0}), "b");
  film_group(studio, "group", Value(),
             {{"elevation", 0}, {"radius", 0}, {"lens.tighten_time", 0.1}});
  const Pose pose = studio.pose_at(5);
  EXPECT_NEAR(pose.position.x, 52 - (10 * 0.6), 0.01);
  EXPECT_NEAR(edgeward(pose, {54, 0, 0}), 0.84, 0.001);
  EXPECT_NEAR(pose.fov_degrees, 60, 1e-9);
}

TEST(GroupRig, AMemberThatDartsAtTheCameraDoesNotSnapTheLens) {
  Studio studio;
  studio.target(standing({-5, 0, 0}), "a");
  studio.target(
      [](Seconds t) { return Placed{{5, 0, std::max(12 - (30 * std::abs(t - 1)), 0.0)}}; }, "b");
  film_group(studio, "group", Value(), {{"elevation", 0}});
  Degrees fov = 60;
  for (const Pose& pose : studio.run_to(2.5)) {
    const double rate = 60 * (pose.fov_degrees - std::exchange(fov, pose.fov_degrees));
    ASSERT_TRUE(rate < 50 && rate > -15) << rate << " degrees a second at " << pose.time;
  }
  EXPECT_GT(fov, 61);
}

TEST(GroupRig, KeepsABurstInFrameAndWithForesightNeedsNoZoomForIt) {
  const auto widest_lens = [](Seconds foresight) {
    Studio studio;
    const auto burst = [](Seconds t) { return Vec3{5 + (8 * std::clamp(t - 2, 0.0, 2.0)), 0, 0}; };
    studio.target([=](Seconds t) { return Placed{burst(t)}; }, "a");
    studio.target([=](Seconds t) { return Placed{-burst(t)}; }, "b");
    film_group(studio, "group", Value(), {{"foresight", foresight}});
    const std::vector<Pose> poses = studio.run_to(6);
    EXPECT_LT(peak(poses, [&](const Pose& pose) { return edgeward(pose, burst(pose.time)); }), 1);
    return peak(poses, [](const Pose& pose) { return pose.fov_degrees; });
  };
  EXPECT_GT(widest_lens(0), 65);
  EXPECT_LT(widest_lens(1.2), 60.01);
}

}  // namespace
}  // namespace camrig::test
