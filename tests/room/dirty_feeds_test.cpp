// Feeds as they really are, through a room: repeats, outliers, teleports and gaps.
#include <random>

#include "support/studio.h"

namespace camrig::test {
namespace {

using Positions = std::function<std::optional<Vec3>(int number, Seconds time)>;

// Feeds "hero" live at `rate` with stamps, and returns what a rigid camera on it shows.
std::vector<Pose> film_feed(Studio& studio, double rate, Seconds length, const Positions& at,
                            const Value& delay = 0.3) {
  studio.camera("follow", {{"offset", Vec3(0)}, {"smoothing", 0}, {"delay", delay}});
  std::vector<Pose> poses;
  for (int number = 0; number <= rate * length; ++number) {
    const Seconds time = number / rate;
    std::ranges::copy(studio.run_to(time - 1e-6), std::back_inserter(poses));
    if (const std::optional<Vec3> position = at(number, time)) {
      const FeedTargets feed{.time = 100 + time, .updates = {{"hero", *position}}};
      EXPECT_TRUE(studio.room().apply({feed, 1, time}));
    }
  }
  return poses;
}

FeedCounts counts(Studio& studio) {
  return *studio.room().targets().tracks().counts_of("hero");
}

// From the steady cruise along +X, after `settled`.
Metres worst_stray(const std::vector<Pose>& poses, double speed, Seconds settled = 0) {
  return peak(poses, [&](const Pose& pose) {
    return pose.time < settled ? 0 : glm::distance(pose.position, {speed * pose.time, 0, 0});
  });
}

TEST(DirtyFeeds, AnyRateFrom1To300HzIsFollowedExactly) {
  for (const double rate : {1, 8, 28, 300}) {
    Studio studio;
    const auto poses =
        film_feed(studio, rate, 12, [](int, Seconds t) { return Vec3{90 * t, 0, 0}; }, 1.1);
    EXPECT_LT(worst_stray(poses, 90), 1e-6) << rate;
  }
}

TEST(DirtyFeeds, RepeatsInTwoSamplesOfThreeCauseNoPulsingEvenAtTheDefaultDelay) {
  Studio studio;
  const auto poses = film_feed(
      studio, 20, 10, [](int n, Seconds) { return Vec3{(n - (n % 3)) * 0.5, 0, 0}; }, 0.1);
  EXPECT_LT(worst_stray(poses, 10, 3), 1e-4);
  EXPECT_NEAR(static_cast<double>(counts(studio).repeats), 200.0 * 2 / 3, 6);
}

TEST(DirtyFeeds, ATargetThatReallyStopsIsStill) {
  Studio studio;
  const auto poses = film_feed(studio, 20, 8, [](int n, Seconds) {
    return Vec3{0.5 * (std::min(n - (n % 3), 60) + std::max(n - 120, 0)), 0, 0};
  });
  for (const Pose& pose : poses) {
    ASSERT_TRUE(pose.time < 3 || pose.time > 6 || near(pose.position, {30, 0, 0})) << pose.time;
  }
}

TEST(DirtyFeeds, ALoneOutlierMovesNothingAtAnyScale) {
  for (const auto& [speed, off] :
       {std::pair{60.0, 640.0}, std::pair{0.5, 1.0}, std::pair{0.0, 1.0}}) {
    for (const Seconds delay : {0.05, 0.3}) {
      Studio studio;
      const auto poses = film_feed(
          studio, 20, 6, [=](int n, Seconds t) { return Vec3{speed * t, 0, n == 60 ? off : 0}; },
          delay);
      EXPECT_LT(worst_stray(poses, speed, 1), 1e-3) << speed;
      EXPECT_EQ(poses.back().cut, 1);
      EXPECT_EQ(counts(studio).outliers, 1);
    }
  }
}

TEST(DirtyFeeds, AJumpThatStaysIsOneCutAndNoFlightAtAnyScale) {
  for (const auto& [speed, jump] :
       {std::pair{60.0, 1000.0}, std::pair{0.5, 1.5}, std::pair{0.0, 1000.0}}) {
    for (const Seconds delay : {0.0, 0.3}) {
      Studio studio;
      const auto poses = film_feed(
          studio, 20, 6, [=](int n, Seconds t) { return Vec3{speed * t, 0, n >= 60 ? jump : 0}; },
          delay);
      for (const Pose& pose : poses) {
        ASSERT_NEAR(pose.position.z, pose.cut == 1 ? 0 : jump, 1e-6) << speed;
      }
      EXPECT_EQ(poses.back().cut, 2);
      EXPECT_EQ(counts(studio).teleports, 1);
    }
  }
}

TEST(DirtyFeeds, ACameraWithForesightDoesNotBrakeForATeleport) {
  Studio studio;
  studio.camera("follow", {{"foresight", 1}, {"delay", 0.3}}, "ahead");
  film_feed(studio, 10, 4, [](int n, Seconds t) { return Vec3{60 * t, 0, n >= 30 ? 1000 : 0}; });
  EXPECT_NEAR(studio.pose_at(4.15, "ahead").velocity.x, 60, 0.01);
}

TEST(DirtyFeeds, AKickedBallIsNotATeleportNorAnOutlierWhenItBouncesStraightBack) {
  Studio studio;
  const auto ball = [](Seconds t) {
    return Vec3{(0.3 * t) + (39 * std::max(0.5 - std::abs(t - 3.5), 0.0)), 0, 0};
  };
  const auto poses = film_feed(studio, 20, 6, [&](int, Seconds t) { return ball(t); });
  EXPECT_LT(peak(poses, [&](const Pose& p) { return glm::distance(p.position, ball(p.time)); }),
            1e-6);
  EXPECT_EQ(poses.back().cut, 1);
}

TEST(DirtyFeeds, AGapIsBridgedIfTheMotionAccountsForItAndOtherwiseEndsInACut) {
  for (const Metres sideways : {0, 50}) {
    Studio studio;
    const auto poses = film_feed(
        studio, 20, 12,
        [=](int, Seconds t) {
          return t > 3 && t < 6 ? std::nullopt
                                : std::optional(Vec3{10 * t, 0, t > 3 ? sideways : 0});
        },
        4);
    EXPECT_EQ(counts(studio).gaps, 1);
    EXPECT_EQ(poses.back().cut, sideways > 0 ? 2 : 1);
    EXPECT_TRUE(near(poses.at(270).position, {sideways > 0 ? 30 : 45, 0, 0}));
  }
}

TEST(DirtyFeeds, ASinglePlacementFarAwayIsNotHeldBackForEver) {
  Studio studio;
  studio.camera("follow", {{"offset", Vec3(0)}, {"delay", 0.1}});
  studio.must(FeedTargets{.updates = {{"hero"}}});
  studio.run_to(2);
  studio.must(FeedTargets{.updates = {{"hero", {1000, 0, 0}}}});
  EXPECT_EQ(peak(studio.run_to(2.2), speed_of), 0);
  EXPECT_TRUE(near(studio.pose().position, {1000, 0, 0}));
}

TEST(DirtyFeeds, AnAutomaticDelayFitsTheFeedsRateAndJitter) {
  for (const auto& [rate, jitter] :
       {std::pair{1.0, 0.0}, std::pair{20.0, 0.15}, std::pair{120.0, 0.0}}) {
    Studio studio;
    studio.camera("follow", {{"offset", Vec3(0)}, {"smoothing", 0}, {"delay", "auto"}});
    std::mt19937 random(3);
    Seconds arrival = 0;
    for (int number = 0; number < 40 * rate; ++number) {
      const Seconds sent = number / rate;
      arrival =
          std::max(arrival, sent + (jitter * std::uniform_real_distribution<double>()(random)));
      studio.run_to(arrival - 1e-6);
      const Track* track = studio.room().targets().tracks().find("hero");
      ASSERT_TRUE(sent < 15 || studio.pose().time <= track->newest().time) << "it ran dry";
      const FeedTargets feed{.time = sent, .updates = {{"hero", {std::sin(sent), 0, sent}}}};
      ASSERT_TRUE(studio.room().apply({feed, 1, arrival}));
    }
    const Seconds delay = studio.room().time_of(studio.room().tick()) - studio.pose().time;
    EXPECT_LT(delay, 1.4 * ((1 / rate) + jitter)) << rate;
  }
}

}  // namespace
}  // namespace camrig::test
