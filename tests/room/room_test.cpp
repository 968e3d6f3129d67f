#include <limits>
#include <random>

#include "support/studio.h"

namespace camrig::test {
namespace {

// One message of a stamped feed of a target that does 10 m/s along +X.
void feed_cruise(Studio& studio, Seconds sent, Seconds arrival, Seconds clock_start = 5000) {
  const FeedTargets feed{.time = clock_start + sent, .updates = {{"hero", {10 * sent, 0, 0}}}};
  ASSERT_TRUE(accepted(studio.room().apply({feed, 1, arrival})));
}

TEST(Feeds, ASteadyTargetSentAt20Or50HzWithJitterGivesUnderOnePercentOfRipple) {
  for (const int rate : {20, 50}) {
    Studio studio;
    studio.camera("chase", {{"delay", 0.1}});
    std::mt19937 random(rate);
    for (int message = 0; message < 10 * rate; ++message) {
      const Seconds sent = static_cast<double>(message) / rate;
      const Seconds arrival = sent + std::uniform_real_distribution<Seconds>(0, 0.018)(random);
      for (const Pose& pose : studio.run_to(arrival)) {
        ASSERT_TRUE(sent < 2 || std::abs(speed_of(pose) - 10) < 0.05) << speed_of(pose);
      }
      feed_cruise(studio, sent, arrival);
    }
  }
}

TEST(Feeds, ReorderingAndThenAGapCauseNoBackwardMotionAndNoPopOnResuming) {
  Studio studio;
  studio.camera("follow", {{"delay", 0.1}, {"smoothing", 0}});
  std::vector<Pose> poses;
  Seconds now = 0;
  for (const int number : {0, 1, 2, 4, 3, 5, 6, 7, 18, 19, 20, 21, 22, 23, 24, 25}) {
    now = std::max(now, number * 0.05);
    std::ranges::copy(studio.run_to(now), std::back_inserter(poses));
    feed_cruise(studio, number * 0.05, now);
  }
  for (const Pose& pose : poses) {
    ASSERT_GE(pose.velocity.x, 0);
    ASSERT_LT(pose.velocity.x, 35) << "a pop of 2.5 m would be 150";
    ASSERT_LE(pose.position.x, (10 * pose.time) + 1e-9);
  }
  EXPECT_NEAR(poses.back().position.x, 10 * poses.back().time, 0.05);
}

TEST(Feeds, APoseTellsTheSourceTimeThatItShows) {
  Studio studio;
  studio.camera("follow", {{"delay", 0.2}, {"smoothing", 0}});
  studio.camera("viewer", {{"target", Value()}, {"delay", 1}}, "wide");
  for (int message = 0; message < 60; ++message) {
    studio.run_to(1 + (message * 0.05));
    feed_cruise(studio, message * 0.05, 1 + (message * 0.05));
  }
  EXPECT_NEAR(studio.pose().source_time.value_or(0), 5000 + (studio.pose().position.x / 10), 1e-9);
  EXPECT_NEAR(studio.pose().source_time.value_or(0), 5002.75, 1e-9);
  EXPECT_NEAR(studio.pose("wide").source_time.value_or(0), 5001.95, 1e-9);
}

TEST(Feeds, AFeederThatRestartsWithItsClockAtZeroKeepsItsDelay) {
  Studio studio;
  studio.camera("follow", {{"delay", 0.1}, {"smoothing", 0}});
  for (int message = 0; message <= 200; ++message) {
    const Seconds sent = message * 0.05;
    studio.run_to(sent);
    feed_cruise(studio, sent, sent, sent < 5 ? 5000 : -5);
  }
  EXPECT_NEAR(studio.pose().position.x, 99, 1e-6);
}

TEST(Feeds, ATargetCanMoveToAnotherClockWithEarlierStamps) {
  // After the longer silence the first clock has been forgotten, so its name makes a new one.
  for (const auto& [name, silence] : {std::pair{"other", 0.0}, std::pair{"game", 90.0}}) {
    Studio studio;
    studio.camera("follow", {{"delay", 0.1}, {"smoothing", 0}});
    for (int message = 0; message <= 120; ++message) {
      const Seconds sent = message * 0.05;
      const bool restarted = message >= 60;
      studio.run_to(sent + (restarted ? silence : 0));
      studio.must(FeedTargets{
          restarted ? name : "game", sent + (restarted ? -3 : 500), {{"hero", {10 * sent, 0, 0}}}});
    }
    EXPECT_NEAR(studio.pose().position.x, 59, 0.2) << name;
  }
}

TEST(Feeds, AFlaggedTeleportThatIsOvertakenIsStillOneCut) {
  for (const int overtaken_by : {1, 2, 3}) {
    Studio studio;
    studio.camera("follow", {{"delay", 0.3}, {"smoothing", 0}});
    const auto send = [&](int message) {
      const Vec3 position{(0.5 * message) + (message >= 40 ? 1000 : 0), 0, 0};
      studio.must(FeedTargets{.time = message * 0.05,
                              .updates = {{"hero", position, std::nullopt, message == 40}}});
    };
    for (int message = 0; message <= 80; ++message) {
      studio.run_to(message * 0.05);
      if (message != 40) {
        send(message);
      }
      if (message == 40 + overtaken_by) {
        send(40);
      }
    }
    EXPECT_EQ(studio.pose().cut, 2) << overtaken_by;
    EXPECT_NEAR(studio.pose().position.x, 1037, 0.2);
  }
}

TEST(Feeds, NamedClocksAreIndependent) {
  Studio studio;
  for (int message = 0; message <= 40; ++message) {
    const Seconds sent = message * 0.05;
    const Seconds arrival = sent + (message % 2 * 0.03);
    studio.run_to(sent);
    feed_cruise(studio, sent, arrival);
    const FeedTargets other{"other", sent, {{"ball", {0, 0, sent}}}};
    ASSERT_TRUE(studio.room().apply({other, 2, arrival}));
  }
  const Track& hero = *studio.room().targets().tracks().find("hero");
  EXPECT_NEAR(hero.at(1.06).value_or(Sighting()).position.x, 10.6, 1e-9);
}

TEST(Feeds, AFlaggedTeleportIsOneCutToTheSameFraming) {
  Studio studio;
  studio.target(standing());
  studio.camera("chase", {{"delay", 0.1}});
  studio.run_to(1);
  studio.must(FeedTargets{.updates = {{"hero", {1000, 0, 0}, kUnrotated, true}}});
  studio.target(standing({1000, 0, 0}));
  EXPECT_EQ(peak(studio.run_to(2), speed_of), 0);
  EXPECT_TRUE(near(studio.pose().position, {1000, 2, 6}));
  EXPECT_EQ(studio.pose().cut, 2);
}

TEST(Feeds, ASilentTargetIsReportedAsHeld) {
  Studio studio;
  studio.must(FeedTargets{.updates = {{"hero"}}});
  studio.camera("chase");
  EXPECT_EQ(studio.pose_at(0.1).status, PoseStatus::Tracking);
  EXPECT_EQ(studio.pose_at(1).status, PoseStatus::Holding);
}

TEST(Room, ABadNumberInAnyFieldIsRefusedByNameAndChangesNothing) {
  Studio studio;
  Studio untouched;
  for (Studio* each : {&studio, &untouched}) {
    each->target(cruising({1, 0, 0}));
    each->camera("orbit");
    each->run_to(0.5);
  }
  const auto feed = [&](const TargetUpdate& bad, Seconds time = 1) {
    return studio.apply(FeedTargets{.time = time, .updates = {{"fine", {1, 2, 3}}, bad}});
  };
  const auto drive = [&](InputState state) {
    state.sequence = 1;
    return studio.apply(ApplyInput{"cam", "", state});
  };
  using Limits = std::numeric_limits<double>;
  for (const double bad : {Limits::quiet_NaN(), Limits::infinity(), -1e308}) {
    EXPECT_TRUE(refused(feed({"hero", {0, bad, 0}}), "position", "'hero'"));
    EXPECT_TRUE(refused(feed({"hero", {}, Quat{1, 0, bad, 0}}), "orientation", "'hero'"));
    EXPECT_TRUE(refused(feed({"hero"}, bad), "time", "finite"));
    EXPECT_TRUE(refused(drive({.look_degrees = {0, bad}}), "look", "finite"));
    EXPECT_TRUE(refused(drive({.roll_degrees = bad}), "roll", "finite"));
    EXPECT_TRUE(refused(drive({.zoom = bad}), "zoom", "finite"));
    EXPECT_TRUE(refused(drive({.pan = {bad, 0}}), "pan", "finite"));
    EXPECT_TRUE(refused(drive({.move = {0, 0, bad}}), "move", "-1 to 1"));
  }
  EXPECT_TRUE(refused(feed({"hero", {}, Quat{0, 0, 0, 0}}), "orientation", "its length is 0"));
  EXPECT_TRUE(refused(feed({""}), "name", "empty"));
  EXPECT_TRUE(refused(studio.apply(RemoveCamera{"can"}), "camera", "did you mean 'cam'?"));
  EXPECT_TRUE(refused(studio.apply(RemoveTarget{"fine"}), "target", "there is no target 'fine'"));
  studio.run_to(1);
  untouched.run_to(1);
  EXPECT_EQ(studio.room().state_hash(), untouched.room().state_hash());
}

TEST(Room, MotionIsTheSameAfterAMonthOfUptimeAndAcrossTickCountsOfTwoToThe16And32) {
  const auto film = [](Tick first) {
    Studio studio(60, first);
    studio.target([](Seconds t) { return Placed{{9 * std::cos(t), 0, 9 * std::sin(t)}}; });
    studio.camera("chase", {{"delay", 0.105}});
    return studio.pose_at(3);
  };
  for (const Tick first : {Tick{30} * 86400 * 60, (Tick{1} << 16U) - 90, (Tick{1} << 32U) - 90}) {
    EXPECT_TRUE(near(film(first).position, film(0).position, 1e-5));
    EXPECT_TRUE(near(film(first).velocity, film(0).velocity, 1e-4));
  }
}

TEST(Room, SkippedTicksCutEveryCameraAndLeaveItsDelayAsSet) {
  Studio studio;
  studio.target(cruising({1, 0, 0}));
  studio.camera("follow", {{"delay", 0.1}});
  studio.run_to(1);
  studio.skip(120);
  studio.tick();
  EXPECT_EQ(studio.pose().cut, 2);
  EXPECT_NEAR(studio.pose().time, 3 + (1.0 / 60) - 0.1, 1e-9);
}

TEST(Room, ACameraNameThatIsUsedAgainStillShowsACut) {
  Studio studio;
  studio.target(standing());
  studio.camera("chase");
  const std::uint32_t before = studio.pose_at(0).cut;
  studio.must(RemoveCamera{"cam"});
  studio.camera("follow");
  EXPECT_GT(studio.pose_at(1).cut, before);
}

TEST(Room, TargetsAreLimitedAndRemovedOnesFreeTheirPlaceWhenTheirHistoryEnds) {
  Studio studio(1);
  FeedTargets crowd;
  for (std::size_t number = 0; number < limits::kTargetsPerRoom; ++number) {
    crowd.updates.push_back({std::to_string(number)});
  }
  studio.must(crowd);
  const FeedTargets one_more{.updates = {{"late"}}};
  EXPECT_TRUE(refused(studio.apply(one_more), "", "limit of 16384 targets"));
  EXPECT_TRUE(refused(studio.apply(SetTarget{"late", "steer"}), "", "limit of 16384 targets"));
  studio.must(RemoveTarget{"7"});
  studio.run_to(RoomSettings().history + 4);
  EXPECT_TRUE(accepted(studio.apply(one_more)));
}

TEST(Room, TheStateHashNoticesATargetThatNoCameraFilms) {
  Studio one;
  Studio other;
  one.target(standing({1, 0, 0}));
  other.target(standing({2, 0, 0}));
  one.tick();
  other.tick();
  EXPECT_NE(one.room().state_hash(), other.room().state_hash());
}

}  // namespace
}  // namespace camrig::test
