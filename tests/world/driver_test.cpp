#include "world/driver.h"

#include <gtest/gtest.h>

namespace camrig {
namespace {

InputState looking(std::uint32_t sequence, Degrees yaw) {
  return {.sequence = sequence, .look_degrees = {yaw, 0}};
}

Degrees turn_taken(Driver& driver, Seconds now) {
  return to_degrees(driver.take(now).yaw);
}

TEST(Driver, LostRepeatedAndLateReportsLoseNoRotation) {
  Driver driver;
  for (const std::uint32_t sequence : {3, 3, 2, 7, 5, 9, 8}) {
    driver.report(1, looking(sequence, 100.0 * sequence), 0);
  }
  EXPECT_NEAR(turn_taken(driver, 0), 900, 1e-9);
  EXPECT_EQ(turn_taken(driver, 0), 0);
  EXPECT_EQ(driver.sequence(), 9);
}

TEST(Driver, AHeldKeyExpiresWhenItsClientFallsSilent) {
  Driver driver;
  driver.report(1, {.sequence = 1, .move = {0, 0, 1}}, 10);
  EXPECT_EQ(driver.take(10.4).move.z, 1);
  EXPECT_EQ(driver.take(10.6).move.z, 0);
}

TEST(Driver, AHeldKeyIsReleasedAtOnceWhenItsClientLeaves) {
  Driver driver;
  driver.report(1, {.sequence = 1, .move = {0, 0, 1}}, 10);
  driver.leave(2);
  EXPECT_EQ(driver.take(10).move.z, 1);
  driver.leave(1);
  EXPECT_EQ(driver.take(10).move.z, 0);
}

TEST(Driver, ASecondClientWaitsForTheFirstToGoIdleAndThenTakesOverWithNoJump) {
  Driver driver;
  driver.report(1, looking(1, 10), 0);
  driver.report(2, looking(1, 500), 0.1);
  EXPECT_NEAR(turn_taken(driver, 0.1), 10, 1e-9);

  driver.report(1, looking(2, 10), 0.55);  // Still sending, but idle.
  driver.report(2, looking(2, 503), 0.6);
  EXPECT_NEAR(turn_taken(driver, 0.6), 3, 1e-9);
  EXPECT_EQ(driver.client(), 2);
}

TEST(Driver, AClientThatReconnectsWithItsOldTotalsCausesNoJump) {
  Driver driver;
  driver.report(2, looking(5000, 720), 0);
  driver.report(2, looking(5001, 722), 0);
  EXPECT_NEAR(turn_taken(driver, 0), 2, 1e-9);
}

}  // namespace
}  // namespace camrig
