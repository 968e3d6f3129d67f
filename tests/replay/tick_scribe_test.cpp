#include "replay/tick_scribe.h"

#include <gtest/gtest.h>

namespace camrig {
namespace {

// An outline has one sample of a target, and the state has all that are recent.
TEST(TickScribe, StateThatIsTooLargeIsLeftOutUntilItFitsAgain) {
  TickScribe scribe(false, limits::kKiB);
  Room room({});
  const auto checkpoint_after = [&](Tick tick, int samples) {
    for (int sample = 0; sample < samples; ++sample) {
      const Seconds time = room.time_of(tick) + (sample / 1000.0);
      EXPECT_TRUE(room.apply({FeedTargets{.updates = {{"hero"}}}, 1, time}));
    }
    room.step(tick);
    v1::LogCheckpoint checkpoint;
    EXPECT_TRUE(checkpoint.ParseFromString(scribe.checkpoint_of(room).message()));
    return checkpoint;
  };
  EXPECT_NE(checkpoint_after(1, 1).world(), "");
  EXPECT_FALSE(scribe.has_left_out_state());

  const v1::LogCheckpoint crowded = checkpoint_after(60, 100);
  EXPECT_EQ(crowded.world(), "");
  EXPECT_EQ(crowded.outline_size(), 1);
  EXPECT_TRUE(scribe.has_left_out_state());

  EXPECT_NE(checkpoint_after(120, 1).world(), "");
}

}  // namespace
}  // namespace camrig
