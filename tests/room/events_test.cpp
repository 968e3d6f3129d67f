#include <limits>

#include "support/studio.h"

namespace camrig::test {
namespace {

// A room whose commands arrive at the times that a test gives.
class RoomEvents : public testing::Test {
 protected:
  Result<> send(Seconds arrival, std::optional<Seconds> stamp, Event event = {.kind = "kill"},
                const std::string& clock = "") {
    return studio.room().apply({AddEvent{std::move(event), clock, stamp}, 1, arrival});
  }

  Result<> feed(Seconds arrival, Seconds stamp, std::optional<double> interest = std::nullopt) {
    return studio.room().apply(
        {FeedTargets{.time = stamp, .updates = {{.name = "hero", .interest = interest}}}, 1,
         arrival});
  }

  std::vector<Seconds> times() {
    std::vector<Seconds> all;
    for (const Event& event : studio.room().events().between(-1e9, 1e9)) {
      all.push_back(event.time);
    }
    return all;
  }

  double interest_at(Seconds time) {
    return studio.room().targets().tracks().find("hero")->interest_at(time);
  }

  Studio studio{4};
};

using testing::ElementsAre;

TEST_F(RoomEvents, AStampIsReadOnTheTargetsClockAndMayBePastOrToCome) {
  ASSERT_TRUE(accepted(feed(1, 5001)));
  ASSERT_TRUE(accepted(send(1.25, 5004)));
  ASSERT_TRUE(accepted(send(1.25, 5000.5)));
  ASSERT_TRUE(accepted(send(1.25, std::nullopt)));
  ASSERT_TRUE(accepted(send(1.5, 77, {.kind = "goal"}, "unused clock")));
  EXPECT_THAT(times(), ElementsAre(0.5, 1.25, 1.5, 4));
}

TEST_F(RoomEvents, OneThatOvertakesTheFirstSampleMovesToItsPlace) {
  ASSERT_TRUE(accepted(send(1, 5003)));
  EXPECT_THAT(times(), ElementsAre(1));
  ASSERT_TRUE(accepted(feed(2, 5000)));
  EXPECT_THAT(times(), ElementsAre(5));
}

TEST_F(RoomEvents, ARestartOfTheClockMovesOnlyThoseOfTheNewRun) {
  ASSERT_TRUE(accepted(feed(1, 100)));
  ASSERT_TRUE(accepted(send(1, 100.5)));
  ASSERT_TRUE(accepted(send(3, 1)));
  ASSERT_TRUE(accepted(feed(3.25, 0)));
  EXPECT_THAT(times(), ElementsAre(1.5, 4.25));
}

TEST_F(RoomEvents, BadValuesAreRefusedByName) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  ASSERT_TRUE(accepted(feed(1, 100)));
  EXPECT_TRUE(refused(send(1, 100'000), "time", "same clock"));
  EXPECT_TRUE(refused(send(1, nan), "time", "finite"));
  EXPECT_TRUE(refused(send(1, 100, {}), "kind", ""));
  EXPECT_TRUE(refused(send(1, 100, {.kind = "a", .other = "b\n"}), "other", ""));
  EXPECT_TRUE(refused(send(1, 100, {.kind = "a", .priority = -1}), "priority", "from 0"));
  EXPECT_TRUE(refused(send(1, 100, {.kind = "a", .impulse = nan}), "impulse", "from 0"));
  EXPECT_TRUE(refused(send(1, 100, {.kind = "a", .position = Vec3(1e308)}), "position", "finite"));
  EXPECT_TRUE(refused(feed(1, 100, nan), "interest", "from 0"));
  EXPECT_THAT(times(), ElementsAre());
}

TEST_F(RoomEvents, AFullRoomRefusesMoreUntilItHasForgottenThem) {
  for (std::size_t count = 0; count < limits::kEventsPerRoom; ++count) {
    ASSERT_TRUE(send(0, std::nullopt));
  }
  studio.run_to(RoomSettings().history - 1);
  EXPECT_TRUE(refused(send(studio.next_time(), std::nullopt), "", "limit of 16384 events"));
  studio.run_to(RoomSettings().history + 4);
  EXPECT_EQ(studio.room().events().size(), 0U);
}

TEST_F(RoomEvents, InterestHoldsFromItsSampleEvenOfATargetThatStandsStill) {
  ASSERT_TRUE(accepted(feed(1, 1)));
  ASSERT_TRUE(accepted(feed(1.1, 1.1, 3)));
  ASSERT_TRUE(accepted(feed(1.2, 1.2)));
  ASSERT_TRUE(accepted(feed(1.4, 1.4, 0)));
  ASSERT_TRUE(accepted(feed(1.41, 1.3, 5)));
  EXPECT_EQ(interest_at(1.05), 1);
  EXPECT_EQ(interest_at(1.25), 3);
  EXPECT_EQ(interest_at(1.35), 5);
  EXPECT_EQ(interest_at(9), 0);
}

TEST_F(RoomEvents, ATargetThatReturnsHasTheUsualInterestAgain) {
  ASSERT_TRUE(accepted(feed(1, 1, 3)));
  ASSERT_TRUE(accepted(studio.room().apply({RemoveTarget{"hero"}, 1, 1.5})));
  ASSERT_TRUE(accepted(feed(2, 2)));
  EXPECT_EQ(interest_at(1), 3);
  EXPECT_EQ(interest_at(2), 1);
}

TEST_F(RoomEvents, AMoverTakesItsInterestAsAParameter) {
  studio.must(SetTarget{.name = "hero", .mover = "steer", .params = {{"interest", 4}}});
  studio.run_to(1);
  studio.must(SetTarget{.name = "hero", .params = {{"interest", Value()}}});
  studio.run_to(2);
  EXPECT_EQ(interest_at(1), 4);
  EXPECT_EQ(interest_at(2), 1);
}

TEST(RoomHash, CoversEventsAndInterest) {
  const auto hash_after = [](const Action& action) {
    Studio studio;
    studio.must(action);
    studio.tick();
    return studio.room().state_hash();
  };
  EXPECT_NE(hash_after(AddEvent{{.kind = "kill", .other = "a"}}),
            hash_after(AddEvent{{.kind = "kill", .other = "b"}}));
  EXPECT_NE(hash_after(FeedTargets{.updates = {{.name = "a", .interest = 2}}}),
            hash_after(FeedTargets{.updates = {{.name = "a", .interest = 3}}}));
}

}  // namespace
}  // namespace camrig::test
