#include "world/track.h"

#include "base/limits.h"
#include "support/matchers.h"

namespace camrig::test {
namespace {

Sighting seen_at(const Track& track, Seconds time) {
  const std::optional<Sighting> seen = track.at(time);
  EXPECT_TRUE(seen) << "at " << time;
  return seen.value_or(Sighting());
}

// At 10 m/s along +X, sampled at 20 Hz.
Track cruise(std::initializer_list<int> order) {
  Track track;
  for (const int number : order) {
    track.add({.time = number * 0.05, .position = {number * 0.5, 0, 0}});
  }
  return track;
}

TEST(Track, InterpolatesWhateverOrderItsSamplesCameIn) {
  const Track track = cruise({1, 2, 4, 3, 3, 5, 0});
  EXPECT_EQ(track.size(), 6);
  Track::Cursor cursor;
  for (int step = 0; step <= 25; ++step) {
    const Sighting seen = track.at(step * 0.01, cursor).value_or(Sighting());
    EXPECT_TRUE(near(seen.position, {step * 0.1, 0, 0}));
  }
  EXPECT_FALSE(track.at(-0.01));
}

TEST(Track, CoastsForABoundedTimeAndThenHolds) {
  const Track track = cruise({0, 1, 2, 3, 4, 5});
  EXPECT_TRUE(near(seen_at(track, 0.35).position, {3.5, 0, 0}));
  EXPECT_EQ(seen_at(track, 0.35).evidence, Evidence::Coasting);
  EXPECT_TRUE(near(seen_at(track, 60).position, {2.5 + (10 * Track::kCoastSeconds), 0, 0}));
  EXPECT_EQ(seen_at(track, 60).evidence, Evidence::Stale);
}

TEST(Track, ASingleStepIsNotMistakenForAVelocity) {
  Track track;
  for (int number = 0; number < 10; ++number) {
    track.add({.time = number * 0.05});
  }
  track.add({.time = 0.5, .position = {10, 0, 0}});
  EXPECT_TRUE(near(seen_at(track, 5).position, {10, 0, 0}));
}

// A backlog clears: each message is 0.3 s less late than the last, and has the clock mapped afresh.
TEST(Track, AClockThatCatchesUpIsNotMistakenForAVelocity) {
  Track track;
  for (std::uint64_t number = 1; number <= 5; ++number) {
    const Seconds stamp = static_cast<double>(number) * 0.4;
    track.add({.time = stamp / 4, .position = {stamp, 0, 0}, .stamp = stamp, .mapping = number});
  }
  EXPECT_TRUE(near(seen_at(track, 5).position, {2, 0, 0}));
}

TEST(Track, ABurstOfUnstampedSamplesIsNotMistakenForAVelocity) {
  Track track;
  for (int number = 0; number <= 300; ++number) {
    track.add({.time = number * 1e-5, .position = {number * 0.1, 0, 0}});
  }
  EXPECT_TRUE(near(seen_at(track, 5).position, {30, 0, 0}));
}

TEST(Track, ASampleOvertakenByTheRemovalDoesNotBringTheTargetBack) {
  Track track = cruise({0, 1, 2});
  track.remove(0.16);
  EXPECT_TRUE(track.was_overtaken_by_removal({.time = 0.15, .stamp = 7}));
  EXPECT_FALSE(track.was_overtaken_by_removal({.time = 0.17, .stamp = 7}));
}

TEST(Track, WithNoOrientationItFacesItsTravelFromTheFirstSample) {
  const Track track = cruise({0, 1, 2});
  EXPECT_NEAR(to_degrees(seen_at(track, 0).heading), -90, 1e-9);
  EXPECT_TRUE(near(seen_at(track, 0.07).facing() * kForward, {1, 0, 0}));
}

TEST(Track, ItKeepsItsHeadingWhenSlowOrGoingStraightUp) {
  Track track = cruise({0, 1, 2, 3});
  for (int number = 4; number < 40; ++number) {
    track.add({.time = number * 0.05, .position = {1.5, number, -0.0001 * number}});
  }
  EXPECT_NEAR(to_degrees(seen_at(track, 1.9).heading), -90, 0.1);
}

TEST(Track, ItTurnsByARadianForEachMetreSoThatSwayDoesNotSpinIt) {
  // It walks along +X to x = 1, then straight back, at 1 m/s.
  Track track;
  for (int number = 0; number <= 60; ++number) {
    const Seconds time = number * 0.1;
    track.add({.time = time, .position = {1 - std::abs(time - 1), 0, 0}});
  }
  const auto turned = [&](Seconds time) {
    return std::abs(seen_at(track, time).heading + (kPi / 2));
  };
  EXPECT_NEAR(turned(1.1), 0.1, 1e-9);
  EXPECT_NEAR(turned(3), 2, 1e-9);
  EXPECT_NEAR(turned(5), kPi, 1e-9);
}

TEST(Track, OrientationTakesTheShortWayWhateverTheQuaternionsSign) {
  Track track;
  track.add({.time = 0, .orientation = turn_about(kUp, 170)});
  track.add({.time = 1, .orientation = turn_about(kUp, -170)});
  EXPECT_TRUE(near(seen_at(track, 0.5).facing(), turn_about(kUp, 180)));
  EXPECT_NEAR(to_degrees(seen_at(track, 0.5).heading), 180, 1e-9);
}

TEST(Track, NothingIsInterpolatedAcrossATeleport) {
  Track track = cruise({0, 1});
  track.add({.time = 0.1, .position = {1000, 0, 0}, .teleport = true});
  EXPECT_TRUE(near(seen_at(track, 0.09).position, {0.5, 0, 0}));
  EXPECT_NE(seen_at(track, 0.09).segment, seen_at(track, 0.1).segment);
  EXPECT_TRUE(near(seen_at(track, 1).position, {1000, 0, 0}));
}

TEST(Track, ARemovedTargetKeepsItsPastAndReturnsAsANewSegment) {
  Track track = cruise({0, 1, 2});
  track.remove(0.1);
  track.add({.time = 2, .position = {7, 0, 0}});
  EXPECT_TRUE(near(seen_at(track, 0.1).position, {1, 0, 0}));
  EXPECT_FALSE(track.at(1));
  EXPECT_NE(seen_at(track, 0.1).segment, seen_at(track, 2).segment);
}

TEST(Track, ItsHistoryIsBoundedInTimeAndInCount) {
  Track track = cruise({0, 1, 2, 3, 4});
  track.forget_before(0.12);
  EXPECT_EQ(track.size(), 3);
  EXPECT_TRUE(near(seen_at(track, 0.12).position, {1.2, 0, 0}));
  for (std::size_t number = 0; number < limits::kSamplesPerTrack + 10; ++number) {
    track.add({.time = 1 + (static_cast<double>(number) * 0.1)});
  }
  EXPECT_LE(track.size(), limits::kSamplesPerTrack);
}

}  // namespace
}  // namespace camrig::test
