// The stage that keeps the subject in sight.
#include "sim/film_set.h"

namespace camrig::test {
namespace {

// A level boom at chest height, with no lag. It lies along +Z.
Params level_boom(Params more = {}) {
  more.merge(Params{{"pivot", kChest}, {"distance", 6}, {"elevation", 0}, {"smoothing", 0}});
  return more;
}

Params straight_boom(Params more = {}) {
  more.merge(Params{{"avoid.max_slide", 0}, {"avoid.max_rise", 0}});
  return level_boom(more);
}

Metres boom_length(const Pose& pose, const Vec3& feet = {}) {
  return glm::distance(pose.position, feet + kChest);
}

// Walking along +X, the hero passes this from 2 s to 5 s. It is 3 m behind.
const Motion kStroll = cruising({1.5, 0, 0});
constexpr Box kScreen{{3, 0, 3}, {7.5, 9, 3.2}};

TEST(Avoid, WithNothingInTheWayTheShotIsExactlyTheRigs) {
  for (const double foresight : {0, 1}) {
    FilmSet set({FilmSet::wall_from(20)});
    Studio open;
    for (Studio* studio : {static_cast<Studio*>(&set), &open}) {
      studio->target([](Seconds t) { return Placed{{3 * std::sin(t), 0, -2 * t}}; });
      studio->camera("chase", {{"foresight", foresight}});
    }
    const std::vector<Pose> expected = open.run_to(4);
    const std::vector<Pose> actual = set.run_to(4);
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
      ASSERT_EQ(actual[i].position, expected[i].position) << i;
      ASSERT_EQ(actual[i].orientation, expected[i].orientation) << i;
    }
  }
}

TEST(Avoid, ANewCameraStartsOnItsSubjectsSideOfAWall) {
  FilmSet set({FilmSet::wall_from(4)});
  set.camera("orbit", level_boom());
  const std::vector<Pose> take = set.run_to(1);
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_NEAR(take.front().position.z, 3.6, 0.15);
  EXPECT_LT(peak(take, speed_of), 1e-9);
}

TEST(Avoid, ItComesInFastAndEasesBackOut) {
  FilmSet set({kScreen});
  set.hero(kStroll);
  set.camera("orbit", straight_boom());
  const std::vector<Pose> in = set.run_to(2.6);
  EXPECT_LT(in.back().position.z, 3);
  const std::vector<Pose> out = set.run_to(11);
  EXPECT_NEAR(out.back().position.z, 6, 0.01);
  EXPECT_GT(peak(in, [](const Pose& pose) { return -pose.velocity.z; }), 5);
  EXPECT_LT(peak(out, [](const Pose& pose) { return pose.velocity.z; }), 3.5);
  for (const std::vector<Pose>& take : {in, out}) {
    EXPECT_TRUE(is_clear(set.judge(take)));
    EXPECT_EQ(set.judge(take).cuts, 0);
  }
  EXPECT_LT(set.judge(in).hidden, 20);
}

TEST(Avoid, WithForesightItIsInBeforeTheWallAtUnderHalfTheAcceleration) {
  const auto film = [](Seconds foresight) {
    FilmSet set({{{3, 0, 1.5}, {7.5, 9, 1.7}}});
    set.hero(kStroll);
    set.camera("orbit", straight_boom({{"foresight", foresight}}));
    return set.judge(set.run_to(5));
  };
  const Audit foreseen = film(1);
  EXPECT_TRUE(is_clear(foreseen));
  EXPECT_EQ(foreseen.hidden, 0);
  EXPECT_LT(foreseen.peak_acceleration, film(0).peak_acceleration / 2);
}

TEST(Avoid, ThePathIsMuchTheSameAt30And60And240Hz) {
  for (const double foresight : {0, 1}) {
    const auto film = [&](std::uint32_t rate) {
      FilmSet set({kScreen}, rate);
      set.hero(kStroll);
      set.camera("orbit", level_boom({{"foresight", foresight}}));
      std::vector<Vec3> path;
      for (int tenth = 10; tenth <= 70; ++tenth) {
        path.push_back(set.pose_at(tenth / 10.0).position);
      }
      return path;
    };
    const std::vector<Vec3> finest = film(240);
    for (const std::uint32_t rate : {30, 60}) {
      const std::vector<Vec3> path = film(rate);
      for (std::size_t i = 0; i < path.size(); ++i) {
        // Two ticks of travel, as it comes in at 12 m/s.
        ASSERT_TRUE(near(path[i], finest[i], 2 * 12.0 / rate)) << rate << " Hz, pose " << i;
      }
    }
  }
}

std::vector<Box> posts_along(Metres z) {
  std::vector<Box> posts;
  for (int x = 2; x <= 12; ++x) {
    posts.push_back({{x - 0.05, 0, z - 0.05}, {x + 0.05, 4, z + 0.05}});
  }
  return posts;
}

TEST(Avoid, PostsAMetreApartDoNotMoveTheBoom) {
  for (const double foresight : {0, 1}) {
    for (const Degrees azimuth : {0, -60}) {
      FilmSet set(posts_along(1.5));
      set.hero(kStroll);
      set.camera("orbit", level_boom({{"azimuth", azimuth}, {"foresight", foresight}}));
      for (const Pose& pose : set.run_to(6)) {
        ASSERT_NEAR(boom_length(pose, kStroll(pose.time).position), 6, 1e-9) << pose.time;
      }
    }
  }
}

TEST(Avoid, ACameraWhosePathRunsThroughThePostsPassesThemOnOneSide) {
  for (const Metres row : {6.0, 5.9, 6.03, 6.2}) {
    FilmSet set(posts_along(row));
    set.hero(kStroll);
    set.camera("orbit", level_boom());
    std::vector<Pose> take = set.run_to(2.5);
    const std::vector<Pose> beside = set.run_to(7);
    append(take, beside);
    EXPECT_TRUE(is_clear(set.judge(take))) << row;
    EXPECT_EQ(set.judge(take).cuts, 0) << row;
    for (const Pose& pose : beside) {
      ASSERT_NEAR(pose.position.z, beside.front().position.z, 0.05) << row << " at " << pose.time;
      ASSERT_NEAR(pose.velocity.x, 1.5, 0.1) << row << " at " << pose.time;
    }
  }
}

TEST(Avoid, APillarThatPassesIsIgnoredAndOneThatStaysIsGoneRound) {
  const Box pillar{{2.7, 0, 2.7}, {3.3, 9, 3.3}};
  FilmSet passing({pillar});
  passing.hero(cruising({3, 0, 0}));
  passing.camera("orbit", level_boom());
  EXPECT_EQ(peak(passing.run_to(3), [](const Pose& pose) { return 6 - pose.position.z; }), 0);

  FilmSet staying({pillar});
  staying.hero([](Seconds t) { return Placed{{std::min(3 * t, 3.0), 0, 0}}; });
  staying.camera("orbit", level_boom());
  EXPECT_TRUE(is_clear(staying.judge(staying.run_to(2.5))));
  const std::vector<Pose> settled = staying.run_to(7);
  EXPECT_EQ(staying.judge(settled).hidden, 0);
  EXPECT_NEAR(boom_length(settled.back(), {3, 0, 0}), 6, 0.05);
  EXPECT_LT(speed_of(settled.back()), 0.01);
}

TEST(Avoid, ItRisesOverALowWallRatherThanComeInClose) {
  FilmSet set({{{-50, 0, 1.5}, {50, 1.6, 1.7}}});
  set.camera("orbit", level_boom());
  const Pose pose = set.pose_at(2);
  EXPECT_NEAR(boom_length(pose), 6, 0.01);
  EXPECT_NEAR(pose.position.x, 0, 1e-9);
  EXPECT_EQ(set.judge({pose}).hidden, 0);
}

TEST(Avoid, ItDipsUnderALowCeilingRatherThanComeInClose) {
  FilmSet set({{{-50, 2.3, -50}, {50, 2.5, 50}}});
  set.camera("orbit", level_boom({{"elevation", 30}}));
  const std::vector<Pose> take = set.run_to(2);
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_GT(boom_length(take.back()), 3);
}

TEST(Avoid, WithItsBackToAWallTheSubjectIsFilmedFromOutsideItsHead) {
  FilmSet set({FilmSet::wall_from(0.2)});
  set.camera("orbit", level_boom());
  const std::vector<Pose> take = set.run_to(3);
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_EQ(set.judge(take).hidden, 0);
  EXPECT_GT(boom_length(take.back()), 0.6);
  EXPECT_LT(peak(take, speed_of), 1e-6);
}

TEST(Avoid, AWallThatTheSubjectBrushesPastDoesNotBringTheCameraIn) {
  FilmSet set({{{0.1, 0, -50}, {0.3, 9, 5}}});
  set.hero(cruising({0, 0, -1.5}));
  set.camera("orbit", level_boom({{"azimuth", -5}}));
  const std::vector<Pose> take = set.run_to(3);
  EXPECT_NEAR(boom_length(take.back(), {0, 0, -4.5}), 6, 1e-6);
}

TEST(Avoid, FeetOnOrJustUnderTheFloorAreNotHiddenByIt) {
  for (const Metres height : {0.0, 1e-9, -1e-9, -0.03}) {
    FilmSet set({});
    set.hero(cruising({0, 0, -2}, {0, height, 0}));
    set.camera("chase", {{"smoothing", 0}});
    EXPECT_TRUE(near(set.pose_at(1).position, {0, 2 + height, 4})) << height;
  }
}

TEST(Avoid, ItFollowsThroughADoorwayAndRoundTheCornerWithoutACut) {
  for (const double foresight : {0, 1}) {
    FilmSet set({{{-20, 0, -3.2}, {-0.5, 3, -3}},
                 {{0.5, 0, -3.2}, {20, 3, -3}},
                 {{-0.5, 2.1, -3.2}, {0.5, 3, -3}},
                 {{-20, 3, -20}, {20, 3.2, 20}}});
    set.hero(
        [](Seconds t) { return Placed{{1.5 * std::max(t - 3, 0.0), 0, -1.5 * std::min(t, 3.0)}}; });
    set.camera("chase", {{"pivot", kChest}, {"smoothing", 0.6}, {"foresight", foresight}});
    const Audit found = set.judge(set.run_to(8));
    EXPECT_TRUE(is_clear(found));
    EXPECT_EQ(found.cuts, 0);
    EXPECT_LT(found.peak_speed, 20);
    EXPECT_LE(found.hidden, foresight > 0 ? 0 : 30);
    EXPECT_LT(set.pose().position.z, -3.2);
  }
}

TEST(Avoid, ASubjectThatGoesThroughAWallIsFoundAgainWithOneCut) {
  FilmSet set({FilmSet::wall_from(-2)});
  set.hero(cruising({0, 0, -2}));
  set.camera("orbit", level_boom());
  const Audit found = set.judge(set.run_to(4));
  EXPECT_TRUE(is_clear(found));
  EXPECT_EQ(found.cuts, 1);
  EXPECT_EQ(set.judge({set.pose()}).hidden, 0);
}

TEST(Avoid, TheSubjectStaysWhereTheRigHadItInThePicture) {
  FilmSet set({FilmSet::wall_from(2)});
  const Params params{{"pivot", kChest}, {"look_at_target", false}, {"yaw", 15}, {"pitch", -20}};
  set.camera("follow", params);
  Studio open;
  open.target(standing());
  open.camera("follow", params);
  const auto bearing = [](const Pose& pose) {
    return glm::conjugate(pose.orientation) * glm::normalize(kChest - pose.position);
  };
  EXPECT_TRUE(near(bearing(set.pose_at(1)), bearing(open.pose_at(1))));
  EXPECT_LT(set.pose().position.z, 2);
  EXPECT_NEAR((set.pose().orientation * kRight).y, 0, 1e-6) << "the horizon is level";
}

TEST(Avoid, WithNoTargetItCirclesAStatueFromOutsideAndKeepsInsideTheRoom) {
  FilmSet set({{{-0.6, 0, -0.6}, {0.6, 2.5, 0.6}}, FilmSet::wall_from(4)});
  set.must(SetCamera{
      "cam", "turntable", {{"pivot", kChest}, {"distance", 6}, {"elevation", 10}, {"spin", 60}}});
  const std::vector<Pose> take = set.run_to(7);
  EXPECT_TRUE(is_clear(set.judge(take)));
  EXPECT_EQ(set.judge(take).cuts, 0);
  for (const Pose& pose : take) {
    ASSERT_GT(boom_length(pose), 2.5) << pose.time;
    ASSERT_LT(off_centre(pose, kChest), 1e-3) << pose.time;
  }
}

TEST(Avoid, AGroupWhoseMiddlePassesThroughAPillarIsFilmedFromOutsideItAndInsideTheRoom) {
  for (const double foresight : {0, 1}) {
    FilmSet set({{{2, 0, -0.7}, {3.4, 9, 0.7}}, FilmSet::wall_from(5)});
    set.target(cruising({1, 0, 0}, {0, 0, -2}), "a");
    set.target(cruising({1, 0, 0}, {0, 0, 2}), "b");
    Params params = level_boom({{"targets", Value::List{"a", "b"}}, {"foresight", foresight}});
    set.must(SetCamera{"cam", "orbit", params});
    const std::vector<Pose> take = set.run_to(7);
    EXPECT_TRUE(is_clear(set.judge(take)));
    EXPECT_EQ(set.judge(take).cuts, 0);
    for (const Pose& pose : take) {
      ASSERT_LT(pose.position.z, 5) << pose.time;
      ASSERT_GT(pose.position.z, 2.5) << foresight << " at " << pose.time;
    }
  }
}

TEST(Avoid, APlacedCameraMovesOnlyIfAsked) {
  FilmSet set({FilmSet::wall_from(4)});
  set.camera("tripod", {{"position", Vec3{0, 1.5, 6}}, {"pivot", kChest}});
  EXPECT_EQ(set.pose_at(1).position, (Vec3{0, 1.5, 6}));
  set.set({{"avoid.keep_in_sight", true}});
  EXPECT_LT(set.pose_at(2).position.z, 4);
}

TEST(Avoid, SwitchedOffItIgnoresTheLevel) {
  FilmSet set({FilmSet::wall_from(3), FilmSet::wall_from(5.9)});
  set.camera("orbit", level_boom({{"avoid.enabled", false}}));
  EXPECT_TRUE(near(set.pose_at(1).position, {0, 1.5, 6}));
}

TEST(Avoid, AGameThatSetsTheLensEveryTickDoesNotDisturbIt) {
  const auto film = [](bool fidgets) {
    FilmSet set({kScreen});
    set.hero(kStroll);
    set.camera("orbit", level_boom());
    std::vector<Pose> take;
    for (int tick = 0; tick < 240; ++tick) {
      if (fidgets) {
        set.set({{"lens.fov", 60}});
      }
      set.tick();
      take.push_back(set.pose());
    }
    EXPECT_EQ(set.judge(take).cuts, 0);
    EXPECT_LT(set.judge(take).hidden, 20);
    return take.back().position;
  };
  EXPECT_TRUE(near(film(true), film(false), 0.1));
}

TEST(Avoid, WhenTheLevelIsTakenAwayTheCameraEasesOut) {
  FilmSet set({FilmSet::wall_from(4)});
  set.camera("orbit", level_boom());
  const Pose before = set.pose_at(1);
  set.must(SetLevel{});
  const std::vector<Pose> take = set.run_to(4);
  EXPECT_LT(peak(take, speed_of), 10);
  EXPECT_EQ(take.back().cut, before.cut);
  EXPECT_NEAR(take.back().position.z, 6, 1e-3);
}

}  // namespace
}  // namespace camrig::test
