#include "support/studio.h"

namespace camrig::test {
namespace {

Value key_at(Seconds time, double x, Params more = {}) {
  more.emplace("time", time);
  more.emplace("position", Vec3{x, 0, 0});
  return more;
}

void play(Studio& studio, Value::List keys, Params more = {}) {
  more.emplace("keys", std::move(keys));
  more.emplace("target", Value());
  more.emplace("pivot", Vec3{0, 0, -100});
  studio.camera("keyframes", std::move(more));
}

// The cubic from 0 to 1 that starts and ends at rest.
double eased(double share) {
  return share * share * (3 - (2 * share));
}

TEST(Keyframes, StayPutBetweenEqualKeysAndNeverOvershoot) {
  Studio studio;
  play(studio, {key_at(0, 0, {{"fov", 90}}), key_at(1, 10, {{"fov", 40}}),
                key_at(5, 10, {{"fov", 40}}), key_at(6, 11)});
  double last = 0;
  for (const Pose& pose : studio.run_to(7)) {
    ASSERT_GE(pose.position.x, last - 1e-12);
    last = pose.position.x;
    if (pose.time >= 1) {
      ASSERT_NEAR(pose.fov_degrees, 40, 1e-12);
    }
    if (pose.time >= 1 && pose.time <= 5) {
      ASSERT_EQ(pose.position.x, 10);
    }
  }
  EXPECT_EQ(last, 11);
}

TEST(Keyframes, FlowThroughKeysAsPchipDoes) {
  // The slopes at 1 s and 3 s are the weighted harmonic means 9 / (5 / 2 + 4 / 4) and
  // 9 / (4 / 4 + 5 / 1). Halfway along a leg of length h, a cubic is h / 8 times their difference
  // above its chord.
  Studio studio;
  play(studio, {key_at(0, 0), key_at(1, 2), key_at(3, 10), key_at(4, 11)});
  EXPECT_NEAR(studio.pose_at(2).position.x, 6 + (((18.0 / 7) - 1.5) / 4), 1e-9);
}

TEST(Keyframes, EachEasingPacesItsLeg) {
  const auto speeds = [](const char* easing) {
    Studio studio(500);
    play(studio, {key_at(0, 0), key_at(1, 1, {{"easing", easing}}), key_at(2, 2), key_at(3, 3)});
    const double leaving = studio.pose_at(1.002).velocity.x;
    const double midway = studio.pose_at(1.5).velocity.x;
    return Vec3{leaving, midway, studio.pose_at(2).velocity.x};
  };
  EXPECT_TRUE(near(speeds("smooth"), {1, 1, 1}, 0.02));
  EXPECT_TRUE(near(speeds("linear"), {1, 1, 1}));
  EXPECT_TRUE(near(speeds("ease_in"), {0, 1.25, 1}, 0.02));
  EXPECT_TRUE(near(speeds("ease_out"), {1, 1.25, 0}, 0.02));
  EXPECT_TRUE(near(speeds("ease_in_out"), {0, 1.5, 0}, 0.02));
}

TEST(Keyframes, TurnTheShortWayAndFillInWhatAKeyLeavesOut) {
  Studio studio;
  play(studio,
       {key_at(4, 0, {{"yaw", 30}, {"pitch", 20}, {"roll", 5}, {"fov", 20}}),
        key_at(0, 0, {{"yaw", 350}, {"fov", 60}}), Params{{"position", Vec3(0)}, {"yaw", 10}}});
  EXPECT_TRUE(near(studio.pose_at(2).orientation, turn_about(kUp, 10)));
  EXPECT_NEAR(studio.pose().fov_degrees, 40, 1e-9);
  EXPECT_LT(peak(studio.run_to(4), turn_rate_of), 30);
  EXPECT_TRUE(near(studio.pose().orientation,
                   turn_about(kUp, 30) * turn_about(kRight, 20) * turn_about(-kForward, 5)));
}

TEST(Keyframes, HandOverFromARotationToAPointToTheTargetOnALevelHorizon) {
  Studio studio;
  const Vec3 point{5, -3, -10};
  studio.target(cruising({0, 0, -1}, {30, 2, 0}));
  play(studio,
       {key_at(0, 0, {{"yaw", 90}}), key_at(2, 4, {{"look_at", point}}),
        key_at(3, 8, {{"look_at", point}}), key_at(5, 10)},
       {{"target", "hero"}, {"pivot", Vec3(0)}});
  Vec3 spin{};
  for (const Pose& pose : studio.run_to(6)) {
    ASSERT_NEAR((pose.orientation * kRight).y, 0, 1e-9);
    ASSERT_LT(glm::distance(pose.angular_velocity, std::exchange(spin, pose.angular_velocity)),
              0.1);
    if (pose.time >= 2 && pose.time <= 3) {
      ASSERT_LT(off_centre(pose, point), 1e-6);
    } else if (pose.time >= 5) {
      ASSERT_LT(off_centre(pose, {30, 2, -pose.time}), 1e-6);
    }
  }
}

TEST(Keyframes, StopLoopOrReturn) {
  const auto x_at = [](Seconds time, Params params,
                       Value::List keys = {key_at(0, 0), key_at(2, 8)}) {
    Studio studio(10);
    play(studio, std::move(keys), std::move(params));
    return studio.pose_at(time).position.x;
  };
  EXPECT_EQ(x_at(9, {}), 8);
  EXPECT_NEAR(x_at(6.5, {{"end", "return"}}), 8 * eased(0.75), 1e-9);
  EXPECT_NEAR(x_at(5.5, {{"end", "loop"}, {"loop_time", 1}}), 4, 1e-9);
  EXPECT_NEAR(x_at(6.5, {{"end", "loop"}, {"loop_time", 1}}), 8 * eased(0.25), 1e-9);
  EXPECT_NEAR(x_at(7, {{"end", "loop"}}, {key_at(0, 0), key_at(1, 8), key_at(2, 0)}), 8, 1e-9)
      << "a last key that repeats the first closes the loop";
  EXPECT_EQ(x_at(3, {{"end", "loop"}}, {key_at(1, 5)}), 5);
}

TEST(Keyframes, ALoopFlowsThroughItsFirstKey) {
  Studio studio;
  play(studio, {key_at(0, 0), key_at(1, 4), key_at(2, -4)}, {{"end", "loop"}});
  EXPECT_NEAR(studio.pose_at(3).velocity.x, 4, 0.2);
  EXPECT_NEAR(studio.pose_at(3.02).velocity.x, 4, 0.2);
}

TEST(Keyframes, WaitUntilFiredAndStartAfreshEachTime) {
  Studio studio;
  play(studio, {key_at(0, 0), key_at(2, 8)}, {{"fire", false}});
  EXPECT_EQ(studio.pose_at(3).position.x, 0);
  studio.set({{"fire", true}, {"transition.style", "blend"}, {"transition.time", 0.5}});
  EXPECT_NEAR(studio.pose_at(4).position.x, 4, 1e-9);
  studio.set({{"lens.aspect", 1}});
  EXPECT_NEAR(studio.pose_at(6).position.x, 8, 1e-9);
  studio.set({{"fire", true}});
  EXPECT_NEAR(studio.pose_at(7).position.x, 4, 1e-9);
  EXPECT_EQ(studio.pose().cut, 1);
}

TEST(Keyframes, StartOnTheSourceClockAndCutWhenThatRestarts) {
  Studio studio;
  play(studio, {key_at(0, 0), key_at(2, 8)}, {{"start", 501}});
  const auto feed_until = [&](Seconds end, Seconds lead) {
    while (studio.next_time() <= end + 1e-9) {
      studio.must(FeedTargets{.time = studio.next_time() + lead, .updates = {{"ball"}}});
      studio.tick();
    }
    return studio.pose();
  };
  studio.run_to(0.2);
  EXPECT_EQ(feed_until(1, 500).position.x, 0);
  EXPECT_NEAR(feed_until(2, 500).position.x, 4, 1e-6);
  EXPECT_EQ(studio.pose().cut, 1) << "nothing moved when the clock was first heard";
  EXPECT_EQ(feed_until(4, -2).position.x, 0);
  EXPECT_EQ(studio.pose().cut, 2);
}

TEST(Keyframes, AnEditMakesNoJumpAndKeepsThePlaceInTheLap) {
  Studio studio;
  const Value first = key_at(0, 0, {{"easing", "linear"}});
  play(studio, {first, key_at(4, 4)}, {{"end", "return"}, {"transition.style", "blend"}});
  EXPECT_NEAR(studio.pose_at(17).position.x, 1, 1e-9);
  studio.set({{"keys", Value::List{first, key_at(5, 10)}}});
  EXPECT_NEAR(studio.pose_at(17.02).velocity.x, 1, 0.15);
  EXPECT_LT(peak(studio.run_to(19), speed_of), 4);
  EXPECT_NEAR(studio.pose().position.x, 6, 1e-9);
  EXPECT_EQ(studio.pose().cut, 1);
}

TEST(Keyframes, RefuseKeysThatContradictThemselves) {
  const auto setting = [](Value::List keys) {
    return Studio().apply(SetCamera{"cam", "keyframes", {{"keys", std::move(keys)}}});
  };
  EXPECT_TRUE(refused(setting({key_at(1, 0), key_at(1, 5)}), "keys", "two keys at 1 s"));
  EXPECT_TRUE(refused(setting({key_at(0, 0), key_at(1, 0, {{"yaw", 0}, {"look_at", Vec3(1)}})}),
                      "keys", "item 2: look_at cannot be given together with yaw"));
  EXPECT_TRUE(refused(setting({Params{{"time", 1}}}), "keys", "position is required"));
  EXPECT_TRUE(refused(setting({}), "keys", "a list of 1 to"));
}

}  // namespace
}  // namespace camrig::test
