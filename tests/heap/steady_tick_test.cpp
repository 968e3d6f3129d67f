// Once its history has filled, a room's tick takes nothing from the heap.
#include "camera/edit.h"
#include "support/heap_count.h"

namespace camrig::test {
namespace {

// The names are too long for a string to hold in itself, so that a copy of one is seen.
constexpr auto kRunner = "the_runner_with_a_long_name";
constexpr auto kWalker = "the_walker_with_a_long_name";

class SteadyTicks : public testing::Test {
 protected:
  struct Tally {
    std::uint64_t allocations = 0;
    std::uint32_t cuts = 0;
  };

  std::uint32_t cuts_so_far() { return studio.room().cameras().find("cam")->cuts(); }

  Tally run_for(Seconds seconds) {
    Room& room = studio.room();
    Tally tally;
    for (const Seconds end = room.time_of(tick) + seconds; room.time_of(tick) < end; ++tick) {
      const Seconds now = room.time_of(tick);
      const Command feed{
          FeedTargets{.updates = {{kRunner, {0, 0, -6 * now}}, {kWalker, {40, 0, -5 * now}}}}, 1,
          now};
      const std::uint32_t cuts = cuts_so_far();
      const std::uint64_t before = allocations_so_far();
      const bool fed = room.apply(feed).has_value();
      room.step(tick);
      tally.allocations += allocations_so_far() - before;
      tally.cuts += cuts_so_far() - cuts;
      EXPECT_TRUE(fed);
    }
    return tally;
  }

  void expect_none_while_cutting() {
    ASSERT_GT(run_for(30).allocations, 0U) << "or they are not being counted";
    const Tally steady = run_for(30);
    EXPECT_GE(steady.cuts, 5U);
    EXPECT_EQ(steady.allocations, 0U);
  }

  Studio studio{RoomSettings{.tick_rate = 20, .history = 1}};
  Tick tick = 0;
};

TEST_F(SteadyTicks, ADirectorCutsBetweenShotsOfItsOwn) {
  direct(studio, {{"max_shot", 3}});
  expect_none_while_cutting();
}

TEST_F(SteadyTicks, ADirectorWithForesightCutsBetweenShotsOfItsOwn) {
  direct(studio, {{"max_shot", 3}, {"foresight", 2}});
  expect_none_while_cutting();
}

TEST_F(SteadyTicks, ADirectorCutsBetweenSources) {
  constexpr auto kChaser = "the_chaser_with_a_long_name";
  constexpr auto kFollower = "the_follower_with_a_long_name";
  studio.camera("chase", {{"target", kRunner}}, kChaser);
  studio.camera("follow", {{"target", kWalker}}, kFollower);
  direct(studio, {{"sources", Value::List{kChaser, kFollower}}, {"max_shot", 3}});
  expect_none_while_cutting();
}

}  // namespace
}  // namespace camrig::test
