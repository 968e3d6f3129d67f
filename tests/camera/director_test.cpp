// How the director chooses, with shots of its own.
#include "camera/edit.h"

namespace camrig::test {
namespace {

constexpr Vec3 kFarWest{-300, 0, 0};

// A runner who draws the eye, and far off two who stand 20 m apart and look away from each other.
class Directing : public testing::Test {
 protected:
  Directing() {
    studio.target(cruising({0, 0, -6}), "runner");
    studio.target(standing(kLeft, 90), "left");
    studio.target(standing(kRightOne, -90), "right");
  }

  static constexpr Vec3 kLeft = kFarWest;
  static constexpr Vec3 kRightOne{-280, 0, 0};
  Studio studio{20};
};

TEST_F(Directing, WithNoEventsItFindsWhoeverMoves) {
  direct(studio);
  const std::vector<Pose> poses = studio.run_to(25);
  EXPECT_EQ(poses.front().direction->reason, CutReason::Opening);
  for (const Pose& pose : poses) {
    if (pose.time > 2.5) {
      ASSERT_GE(figure_size(pose, {0, 0, -6 * pose.time}), kReadable) << pose.time;
    }
  }
}

TEST_F(Directing, APoseThatIsKeptKeepsItsDirection) {
  direct(studio, {{"max_shot", 3}});
  const Pose first = studio.pose_at(1);
  for (int second = 2; second <= 20; ++second) {
    studio.run_to(second);
  }
  ASSERT_GE(studio.pose().cut, first.cut + 4);
  EXPECT_EQ(first.direction->reason, CutReason::Opening);
  EXPECT_EQ(first.direction->since, 0);
}

TEST_F(Directing, ItArrivesAheadOfAnEventWithBothPartiesInThePicture) {
  direct(studio, {{"foresight", 5}});
  std::vector<Pose> poses =
      run_to_event(studio, 8, {.kind = "kill", .subject = "left", .other = "right"});
  extend(poses, studio.run_to(19));

  for (const Seconds time : {6.5, 7.0, 8.0, 8.3}) {
    const Pose& pose = pose_showing(poses, time);
    EXPECT_GE(figure_size(pose, kLeft), kReadable) << time;
    EXPECT_GE(figure_size(pose, kRightOne), kReadable) << time;
    EXPECT_EQ(pose.direction->reason, CutReason::Event);
    EXPECT_EQ(pose.direction->event, "kill");
    EXPECT_THAT((std::vector{pose.direction->subject, pose.direction->other}),
                testing::UnorderedElementsAre("left", "right"));
  }
  EXPECT_EQ(pose_showing(poses, 6).direction->subject, "runner") << "it need not go sooner";
  EXPECT_EQ(poses.back().direction->subject, "runner");
}

TEST_F(Directing, AnEventThatIsAnnouncedNeedsNoForesight) {
  direct(studio);
  studio.must(FeedTargets{.time = 0, .updates = {{.name = "clock", .interest = 0}}});
  studio.run_to(3);
  studio.must(AddEvent{.event = {.kind = "bomb", .subject = "left"}, .time = 7});
  EXPECT_EQ(figure_size(studio.pose_at(5), kLeft), 0);
  EXPECT_GE(figure_size(studio.pose_at(5.6), kLeft), kReadable);
}

TEST_F(Directing, ItKnowsNothingPastItsDelay) {
  // The two rooms differ only in what happens after the instant that the camera may know of.
  Studio other{20};
  for (Studio* room : {&studio, &other}) {
    room->target(cruising({0, 0, -6}), "runner");
    room->target(standing(kLeft, 90), "left");
    room->target(standing(kRightOne, -90), "right");
    direct(*room, {{"delay", 3}, {"foresight", 0.5}});
    room->run_to(7);
  }
  other.must(AddEvent{.event = {.kind = "kill", .subject = "left"}});
  other.stop_feeding("runner");
  other.must(RemoveTarget{"runner"});
  EXPECT_EQ(other.pose_at(9.9).position, studio.pose_at(9.9).position);
  EXPECT_NE(other.pose_at(10.5).cut, studio.pose_at(10.5).cut);
}

TEST_F(Directing, OfTwoEventsAtOnceTheWeightierWins) {
  for (const bool runner_wins : {true, false}) {
    SCOPED_TRACE(runner_wins);
    Studio room = Studio(20);
    room.target(standing(), "runner");
    room.target(standing(kLeft), "left");
    direct(room, {{"foresight", 4}});
    run_to_event(room, 6, {.kind = "goal", .subject = "runner", .priority = runner_wins ? 3.0 : 1});
    room.must(AddEvent{.event = {.kind = "foul", .subject = "left", .priority = 2}});
    EXPECT_EQ(room.pose_at(9).direction->subject, runner_wins ? "runner" : "left");
  }
}

TEST_F(Directing, AnEventWithOnlyAPlaceIsShownThere) {
  direct(studio, {{"foresight", 3}});
  const Vec3 place{80, 0, 80};
  run_to_event(studio, 6, {.kind = "blast", .position = place});
  const Pose pose = studio.pose_at(8);
  EXPECT_GT(figure_size(pose, place), 0);
  EXPECT_EQ(pose.status, PoseStatus::Tracking);
  EXPECT_EQ(studio.pose_at(13).direction->subject, "runner");
}

TEST_F(Directing, InterestDrawsItAndNoInterestIsNeverShown) {
  direct(studio);
  studio.run_to(3);
  studio.must(FeedTargets{.updates = {{.name = "left", .position = kLeft, .interest = 20}}});
  EXPECT_GE(figure_size(studio.pose_at(6), kLeft), kReadable);

  studio.must(FeedTargets{.updates = {{.name = "left", .position = kLeft, .interest = 0}}});
  studio.must(FeedTargets{.updates = {{.name = "right", .position = kRightOne, .interest = 0}}});
  run_to_event(studio, 10, {.kind = "kill", .subject = "left", .other = "right"});
  for (const Pose& pose : studio.run_to(13)) {
    ASSERT_EQ(pose.direction->subject, "runner");
  }
}

TEST_F(Directing, ATargetKeepsItToThatOne) {
  direct(studio, {{"target", "left"}, {"max_shot", 3}});
  std::vector<Pose> poses = run_to_event(studio, 5, {.kind = "goal", .subject = "runner"});
  extend(poses, studio.run_to(12));
  EXPECT_GE(shots_of(poses).size(), 3U);
  for (const Pose& pose : poses) {
    ASSERT_GE(figure_size(pose, kLeft), kReadable);
  }
}

TEST_F(Directing, TargetsKeepItToThoseByTheirWeights) {
  const Value::List targets{"left", Params{{"target", "right"}, {"weight", 3}}};
  direct(studio, {{"targets", targets}, {"max_shot", 3}});
  for (const Pose& pose : studio.run_to(10)) {
    ASSERT_GE(figure_size(pose, kRightOne), kReadable);
  }
}

TEST_F(Directing, ItMovesOnWhenItsSubjectIsRemovedTeleportsOrFallsSilent) {
  for (const std::string how : {"removed", "teleports", "silent"}) {
    SCOPED_TRACE(how);
    Studio room(20);
    room.target(cruising({0, 0, -6}), "runner");
    room.target(standing(kLeft), "left");
    direct(room);
    const Pose before = room.pose_at(6);
    ASSERT_EQ(before.direction->subject, "runner");
    room.stop_feeding("runner");
    if (how == "removed") {
      room.must(RemoveTarget{"runner"});
    } else if (how == "teleports") {
      room.must(FeedTargets{.updates = {{.name = "runner", .teleport = true, .interest = 0}}});
    }
    const Pose after = room.pose_at(how == "silent" ? 7 : 6.1);
    EXPECT_EQ(after.direction->subject, "left");
    EXPECT_EQ(after.direction->reason, CutReason::SubjectGone);
    EXPECT_EQ(after.cut, before.cut + 1);
  }
}

TEST_F(Directing, OneWhoWillComeBackElsewhereHasGoneAllTheSame) {
  direct(studio, {{"delay", 6}});
  studio.run_to(4);
  studio.stop_feeding("runner");
  studio.run_to(9);
  studio.must(
      FeedTargets{.updates = {{.name = "runner", .position = {0, 0, 500}, .teleport = true}}});
  EXPECT_EQ(studio.pose_at(10).direction->subject, "runner");
  EXPECT_EQ(studio.pose_at(11).direction->reason, CutReason::SubjectGone);
}

TEST_F(Directing, AYoungShotComesToRestWhereItsSubjectWentAndSeesItsTimeOut) {
  studio.run_to(1);
  direct(studio);
  ASSERT_EQ(studio.pose_at(1.5).direction->subject, "runner");
  studio.stop_feeding("runner");
  studio.must(RemoveTarget{"runner"});
  const std::vector<Pose> poses = studio.run_to(3);
  EXPECT_EQ(poses.back().cut, 1U);
  EXPECT_EQ(poses.back().status, PoseStatus::TargetLost);
  EXPECT_LT(peak(poses, speed_of), 7);
  EXPECT_LT(speed_of(poses.back()), 0.5);
  EXPECT_EQ(studio.pose_at(3.3).cut, 2U);
}

TEST_F(Directing, WithForesightItIsNeverOnASubjectThatHasGone) {
  direct(studio, {{"foresight", 3}});
  studio.run_to(7);
  studio.stop_feeding("runner");
  studio.must(RemoveTarget{"runner"});
  for (const Pose& pose : studio.run_to(13)) {
    ASSERT_EQ(pose.status, PoseStatus::Tracking) << pose.time;
  }
}

TEST_F(Directing, NoShotIsShorterThanAskedHoweverFastEventsCome) {
  for (const Seconds min_shot : {1.0, 2.0, 3.5}) {
    Studio room(20);
    room.target(standing(), "east");
    room.target(standing(kLeft), "west");
    direct(room, {{"min_shot", min_shot}, {"foresight", 1}});
    std::vector<Pose> poses;
    for (int number = 1; number <= 12; ++number) {
      const Event event{.kind = "kill",
                        .subject = number % 2 == 0 ? "east" : "west",
                        .priority = std::pow(3, number)};
      extend(poses, run_to_event(room, 1.3 * number, event));
    }
    const std::vector<Pose> shots = shots_of(poses);
    ASSERT_GE(shots.size(), 4U);
    for (std::size_t at = 1; at < shots.size(); ++at) {
      EXPECT_GE(shots[at].time - shots[at - 1].time, min_shot);
      EXPECT_EQ(shots[at].direction->since, shots[at].time);
      EXPECT_EQ(shots[at].cut, shots[at - 1].cut + 1);
    }
  }
}

// Calls `check(before, after)` with the poses on either side of each of at least six cuts.
void for_each_cut(const std::vector<Pose>& poses,
                  const std::function<void(const Pose&, const Pose&)>& check) {
  EXPECT_GE(poses.back().cut, 7U);
  for (std::size_t at = 1; at < poses.size(); ++at) {
    if (poses[at].cut != poses[at - 1].cut) {
      SCOPED_TRACE(poses[at].time);
      check(poses[at - 1], poses[at]);
    }
  }
}

TEST(Continuity, ALoneRunnerIsCutForVarietyWithNoJumpAndKeepsItsWayAcrossThePicture) {
  Studio studio(20);
  studio.target(cruising({4, 0, 0}));
  studio.run_to(0.5);
  direct(studio, {{"max_shot", 4}});
  for_each_cut(studio.run_to(35), [](const Pose& before, const Pose& after) {
    const Vec3 feet{4 * after.time, 0, 0};
    EXPECT_EQ(after.direction->reason, CutReason::Variety);
    EXPECT_GE(after.time - before.direction->since, 3);
    EXPECT_LE(after.time - before.direction->since, 6);
    EXPECT_GE(angle_between(before.position - feet, after.position - feet), 30);
    EXPECT_GT(before.position.z * after.position.z, 0);
  });
}

TEST(Continuity, TwoWhoFaceEachOtherKeepTheirSidesOfThePicture) {
  Studio studio(20);
  studio.target(standing({0, 0, 0}, -90), "one");
  studio.target(standing({12, 0, 0}, 90), "other");
  direct(studio, {{"max_shot", 4}});
  for_each_cut(studio.run_to(35), [](const Pose& before, const Pose& after) {
    EXPECT_GT(before.position.z * after.position.z, 0);
    const double growth = figure_size(after, {}) / figure_size(before, {});
    EXPECT_TRUE(angle_between(before.position, after.position) >= 30 || growth > 1.5 ||
                growth < 1 / 1.5);
  });
}

TEST(OwnShots, ACarThatSwervesStaysInALevelPicture) {
  Studio studio;
  const auto place = [](Seconds t) { return Vec3{40 * std::sin(t), 0, -60 * t}; };
  studio.target([&](Seconds t) { return Placed{place(t)}; });
  direct(studio, {{"max_shot", 3}});
  for (const Pose& pose : studio.run_to(12)) {
    ASSERT_GE(figure_size(pose, place(pose.time)), kReadable) << pose.time;
    ASSERT_NEAR((pose.orientation * kRight).y, 0, 1e-9);
    ASSERT_LE(turn_rate_of(pose), 30);
  }
}

TEST(OwnShots, ASmallerWorldIsFilmedAlikeAtItsOwnScale) {
  const auto film = [](double scale) {
    Studio studio(20);
    studio.target([=](Seconds t) { return standing(Vec3{3 * t, 0, 0} * scale, -90)(t); });
    studio.target(standing(Vec3{30, 0, 4} * scale, 80), "other");
    direct(studio, {{"lens.subject_height", 1.8 * scale}, {"max_shot", 3}});
    return studio.pose_at(8);
  };
  EXPECT_TRUE(near(film(0.125).position * 8.0, film(1).position));
}

TEST(OwnShots, AnEmptyRoomHasNoPoseUntilThereIsSomeoneToFilm) {
  Studio studio;
  direct(studio);
  EXPECT_THAT(studio.run_to(1), testing::IsEmpty());
  studio.must(FeedTargets{.updates = {{.name = "statue"}}});
  // One that is placed once and never again is filmed, but gives no cause to cut.
  const Pose pose = studio.pose_at(30);
  EXPECT_GE(figure_size(pose, {}), kReadable);
  EXPECT_EQ(pose.cut, 1U);
}

}  // namespace
}  // namespace camrig::test
