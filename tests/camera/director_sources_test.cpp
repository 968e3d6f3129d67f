// A director with other cameras to choose among, and an operator.
#include "camera/edit.h"

namespace camrig::test {
namespace {

// Camera "a" follows a runner, and "b" someone who stands far off.
class Gallery : public testing::Test {
 protected:
  Gallery() {
    studio.target(cruising({0, 0, -6}), "runner");
    studio.target(standing(kPost), "post");
    studio.camera("follow", {{"target", "runner"}, {"smoothing", 0}}, "a");
    studio.camera("follow", {{"target", "post"}}, "b");
  }

  static Value::List both() { return {"a", "b"}; }
  // By the default offset of `follow`.
  static Vec3 a_at(Seconds time) { return {0, 5, 10 - (6 * time)}; }

  static constexpr Vec3 kPost{-300, 0, 0};
  static constexpr Vec3 kAtB{-300, 5, 10};
  Studio studio{20};
};

TEST_F(Gallery, ItShowsEachSourceAtItsOwnPlayheadWhateverTheirDelays) {
  studio.must(SetCamera{.name = "a", .params = {{"delay", 7}}});
  direct(studio, {{"sources", both()}, {"foresight", 3}});
  std::vector<Pose> poses = run_to_event(studio, 6, {.kind = "goal", .subject = "post"});
  extend(poses, studio.run_to(14));
  for (const Pose& pose : poses) {
    ASSERT_TRUE(near(pose.position, pose.direction->source == "a" ? a_at(pose.time) : kAtB));
    ASSERT_EQ(pose.direction->framing, "");
  }
  EXPECT_EQ(pose_showing(poses, 4).direction->source, "a");
  const Direction& event = *pose_showing(poses, 4.5).direction;
  EXPECT_EQ(std::tie(event.source, event.subject, event.event), std::tuple("b", "post", "goal"));
  EXPECT_EQ(poses.back().direction->source, "a");
}

TEST_F(Gallery, AWeightScalesASourceAndZeroLeavesItToTheOperator) {
  const auto sources = [](double a, double b) {
    return Value::List{Params{{"camera", "a"}, {"weight", a}},
                       Params{{"camera", "b"}, {"weight", b}}};
  };
  direct(studio, {{"sources", sources(0, 1)}, {"max_shot", 2}});
  run_to_event(studio, 3, {.kind = "goal", .subject = "runner"});
  EXPECT_EQ(studio.pose_at(8).cut, 1U);
  EXPECT_EQ(studio.pose().direction->source, "b");

  studio.target(standing(), "runner");
  studio.set({{"sources", sources(4, 1)}, {"max_shot", 60}});
  EXPECT_EQ(studio.pose_at(16).direction->source, "a");
  studio.set({{"sources", sources(1, 4)}});
  EXPECT_EQ(studio.pose_at(22).direction->source, "b");
}

TEST_F(Gallery, ATakeCutsAtOnceAndHoldsUntilItIsHandedBack) {
  direct(studio, {{"sources", Value::List{"a"}}});
  const Pose before = studio.pose_at(0.5);
  studio.set({{"take", "b"}});
  const Pose taken = studio.pose_at(0.55);
  EXPECT_TRUE(near(taken.position, kAtB));
  EXPECT_EQ(taken.cut, before.cut + 1);
  EXPECT_EQ(taken.direction->reason, CutReason::Take);
  EXPECT_EQ(taken.direction->since, taken.time);

  run_to_event(studio, 5, {.kind = "goal", .subject = "runner", .priority = 1000});
  EXPECT_EQ(studio.pose_at(30).cut, taken.cut);
  studio.set({{"take", ""}});
  const Pose back = studio.pose_at(30.25);
  EXPECT_TRUE(near(back.position, a_at(back.time)));
  EXPECT_EQ(back.cut, taken.cut + 1);
}

TEST_F(Gallery, TakingWhatIsOnAirLocksItWithNoCut) {
  direct(studio, {{"sources", both()}, {"max_shot", 3}});
  const Pose before = studio.pose_at(2);
  studio.set({{"take", before.direction->source}});
  const Pose after = studio.pose_at(20);
  EXPECT_EQ(after.cut, before.cut);
  EXPECT_EQ(after.direction->since, before.direction->since);
  EXPECT_EQ(after.direction->reason, CutReason::Take);
}

TEST_F(Gallery, ATakeCanBlendAndEndsOnTime) {
  direct(studio);
  const Pose before = studio.pose_at(3);
  studio.set({{"take", "b"}, {"take_blend", 2}});
  const std::vector<Pose> poses = studio.run_to(5);
  EXPECT_EQ(poses.front().direction->source, "b");
  EXPECT_EQ(poses.front().direction->since, poses.front().time);
  // An ease-in covers 3 u^2 of 300 m in its first fortieth, besides the runner's 0.3 m.
  EXPECT_LT(glm::distance(poses.front().position, before.position), 1);
  EXPECT_NEAR(pose_showing(poses, 4).position.x, -150, 15);
  EXPECT_TRUE(near(poses.back().position, kAtB));
  EXPECT_EQ(poses.back().cut, before.cut);
}

TEST_F(Gallery, ChangesAndInputToASourceReachTheAirOnce) {
  studio.camera("orbit", {{"target", "post"}}, "free");
  direct(studio, {{"sources", both()}});
  std::uint32_t sequence = 0;
  for (int tick = 1; tick <= 60; ++tick) {
    studio.must(ApplyInput{"free", "", {.sequence = ++sequence, .look_degrees = {2.0 * tick, 0}}});
    if (tick == 10) {
      studio.set({{"take", "free"}});
    } else if (tick == 20) {
      studio.must(SetCamera{.name = "free", .params = {{"distance", 15}, {"lens.fov", 30}}});
    }
    studio.tick();
  }
  const Pose shown = studio.pose_at(6);
  EXPECT_TRUE(near(shown.position, studio.pose("free").position, 1e-4));
  EXPECT_NEAR(shown.fov_degrees, 30, 1e-4);
  EXPECT_EQ(shown.cut, 2U);
}

TEST_F(Gallery, ItLeavesASourceWhoseSubjectHasGoneAndThenStandsInWithItsOwnShots) {
  studio.target(standing({0, 0, 900}), "extra");
  direct(studio, {{"sources", both()}});
  ASSERT_EQ(studio.pose_at(5).direction->source, "a");
  studio.stop_feeding("runner");
  studio.must(RemoveTarget{"runner"});
  EXPECT_EQ(studio.pose_at(5.1).direction->source, "b");
  EXPECT_EQ(studio.pose().direction->reason, CutReason::SubjectGone);

  studio.stop_feeding("post");
  studio.must(RemoveTarget{"post"});
  EXPECT_EQ(studio.pose_at(7.5).direction->subject, "extra");
  EXPECT_EQ(studio.pose().direction->framing, "follow");

  studio.target(standing(kPost), "post");
  EXPECT_EQ(studio.pose_at(14).direction->source, "b");
}

TEST_F(Gallery, ARemovedSourceIsLeftAtOnceEvenIfItWasTaken) {
  direct(studio, {{"sources", both()}, {"take", "b"}});
  studio.run_to(0.5);
  studio.must(RemoveCamera{"b"});
  const Pose pose = studio.pose_at(0.55);
  EXPECT_TRUE(near(pose.position, a_at(pose.time)));
  EXPECT_EQ(pose.direction->reason, CutReason::ViewLost);
}

TEST_F(Gallery, ASourcesOwnCutIsANewShot) {
  direct(studio, {{"sources", Value::List{"b"}}});
  const Pose before = studio.pose_at(1);
  studio.must(SetCamera{.name = "b", .params = {{"target", "runner"}}, .cut = true});
  const Pose after = studio.pose_at(1.05);
  EXPECT_EQ(after.cut, before.cut + 1);
  EXPECT_EQ(after.direction->since, after.time);
  EXPECT_EQ(after.direction->subject, "runner");
}

TEST_F(Gallery, ItLeavesASourceThatAWallHasBlindedAndWithForesightInTime) {
  // The runner passes behind a wall, as seen from the east, from 5 s on.
  const Mesh wall{{{5, -1, -22.5}, {5, -1, -200}, {5, 20, -200}, {5, 20, -22.5}},
                  {{0, 1, 2}, {0, 2, 3}}};
  studio.must(SetLevel{*Level::build(wall)});
  studio.camera("tripod", {{"target", "runner"}, {"position", Vec3{20, 3, 0}}}, "east");
  studio.camera("tripod", {{"target", "runner"}, {"position", Vec3{-20, 3, -60}}}, "west");
  const Value::List sources{Params{{"camera", "east"}, {"weight", 2}}, "west"};
  direct(studio, {{"sources", sources}, {"foresight", 2}});
  const std::vector<Pose> poses = studio.run_to(10);
  EXPECT_EQ(pose_showing(poses, 4).direction->source, "east");
  EXPECT_EQ(pose_showing(poses, 5.2).direction->source, "west");
  EXPECT_EQ(pose_showing(poses, 5.2).direction->reason, CutReason::ViewLost);
}

TEST_F(Gallery, ADirectorCanShowAnother) {
  direct(studio, {{"sources", both()}}, "inner");
  direct(studio, {{"sources", Value::List{"inner"}}});
  run_to_event(studio, 5, {.kind = "goal", .subject = "post", .priority = 5});
  const Pose pose = studio.pose_at(5.3);
  EXPECT_TRUE(near(pose.position, kAtB));
  EXPECT_EQ(std::tie(pose.direction->source, pose.direction->subject, pose.direction->event),
            std::tuple("inner", "post", "goal"));
}

TEST_F(Gallery, WhatCouldNeverWorkIsRefused) {
  direct(studio, {{"sources", Value::List{"a", "second"}}}, "first");
  const auto set = [&](const std::string& name, Params params) {
    return studio.apply(SetCamera{name, "director", std::move(params)});
  };
  EXPECT_TRUE(refused(set("second", {{"sources", Value::List{"first"}}}), "sources",
                      "'second' would show itself through 'first'"));
  EXPECT_TRUE(refused(set("second", {{"take", "first"}}), "take", "would show itself"));
  EXPECT_TRUE(refused(set("first", {{"sources", Value::List{"first"}}}), "sources", "itself"));
  EXPECT_TRUE(refused(set("first", {{"take", "bb"}}), "take", "did you mean 'b'"));
  EXPECT_TRUE(refused(set("first", {{"sources", Value::List{"a", "a"}}}), "sources", "twice"));
  EXPECT_TRUE(refused(set("first", {{"min_shot", 20}, {"max_shot", 3}}), "min_shot", "above"));
  EXPECT_EQ(studio.room().cameras().find("second"), nullptr);
}

TEST_F(Gallery, SourcesAndDirectorsHaveLimits) {
  const auto names = [](const std::string& stem, std::size_t count) {
    Value::List list;
    for (std::size_t number = 0; number < count; ++number) {
      list.emplace_back(stem + std::to_string(number));
    }
    return list;
  };
  const auto set = [&](const std::string& name, Value::List sources) {
    return studio.apply(SetCamera{name, "director", {{"sources", std::move(sources)}}});
  };
  EXPECT_TRUE(refused(set("top", names("c", 65)), "sources", "at most 64"));
  for (const std::string name : {"d0", "d1", "d2", "d3"}) {
    ASSERT_TRUE(accepted(set(name, names("c", 64))));
  }
  EXPECT_TRUE(refused(set("top", names("d", 4)), "", "over 256 sources"));
  for (std::size_t number = 4; number < 62; ++number) {
    ASSERT_TRUE(accepted(set("d" + std::to_string(number), {})));
  }
  EXPECT_TRUE(refused(set("top", {"d4", "d5"}), "", "limit of 64 directors"));
  EXPECT_TRUE(accepted(set("top", {"d4"})));
  EXPECT_TRUE(refused(set("last", {}), "", "limit of 64 directors"));
}

}  // namespace
}  // namespace camrig::test
