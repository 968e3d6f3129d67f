#include "world/source_clock.h"

#include <random>

#include <gtest/gtest.h>

namespace camrig {
namespace {

constexpr Seconds kFeedInterval = 0.05;

TEST(SourceClock, JitterDoesNotReachTheMappedTimes) {
  SourceClock clock;
  std::mt19937 random(1);
  std::uniform_real_distribution<Seconds> jitter(0, 0.03);
  Seconds last = clock.map(1.7e9, 100 + jitter(random));
  for (int message = 1; message < 2000; ++message) {
    const Seconds sent = message * kFeedInterval;
    const Seconds mapped = clock.map(1.7e9 + sent, 100 + sent + jitter(random));
    ASSERT_NEAR((mapped - last) / kFeedInterval, 1, 0.01);
    ASSERT_NEAR(mapped, 100 + sent, 0.03);
    last = mapped;
  }
  EXPECT_EQ(clock.epoch(), 1);
}

TEST(SourceClock, AnHourOfDriftLeavesTheDelayAsItWas) {
  for (const double pace : {1.001, 0.999}) {
    SourceClock clock;
    for (int message = 0; message < 72000; ++message) {
      const Seconds now = message * kFeedInterval;
      ASSERT_NEAR(clock.map(now * pace, now), now, 0.007);
    }
    EXPECT_EQ(clock.epoch(), 1);
  }
}

TEST(SourceClock, ARestartOrALeapIsMappedAfreshAtOnce) {
  SourceClock clock;
  clock.map(500, 10);
  EXPECT_DOUBLE_EQ(clock.map(0, 12), 12);
  EXPECT_DOUBLE_EQ(clock.map(9000, 12.5), 12.5);
}

TEST(SourceClock, AStragglerFromASlowRouteIsNoRestart) {
  SourceClock clock;
  clock.map(10, 10);
  EXPECT_DOUBLE_EQ(clock.map(8.8, 10.01), 8.8);
  EXPECT_EQ(clock.epoch(), 1);
}

TEST(SourceClock, APausedClockIsPickedUpWithinHalfASecondOrSo) {
  SourceClock clock;
  clock.map(0, 0);
  Seconds mapped = 0;
  for (int message = 1; message <= 12; ++message) {
    mapped = clock.map(message * kFeedInterval, 30 + (message * kFeedInterval));
  }
  EXPECT_NEAR(mapped, 30.6, 1e-9);
}

TEST(SourceClock, TheBurstAfterAStallKeepsItsPlaceInThePast) {
  SourceClock clock;
  for (int message = 0; message < 200; ++message) {
    const Seconds sent = message * kFeedInterval;
    const bool held_up = sent > 3 && sent < 5;
    ASSERT_NEAR(clock.map(sent, held_up ? 5 : sent), sent, 0.005);
  }
}

}  // namespace
}  // namespace camrig
