// Subscriptions that choose their pose rate and their batching. Ticks are 10 a second.
#include <list>
#include <random>

#include <gmock/gmock.h>

#include "service/theatre.h"

namespace camrig::theatre {
namespace {

using testing::Each;
using testing::HasSubstr;

// The ticks in each message that has frames, oldest first.
std::vector<std::vector<Tick>> batches_of(const Seat& seat) {
  std::vector<std::vector<Tick>> batches;
  for (const Received& received : seat.tape) {
    v1::ServerMessage message;
    EXPECT_TRUE(message.ParseFromString(received.bytes));
    if (message.has_frame()) {
      std::vector<Tick>& ticks = batches.emplace_back();
      for (const v1::Frame& earlier : message.frame().earlier()) {
        ticks.push_back(earlier.tick());
      }
      ticks.push_back(message.frame().tick());
      EXPECT_EQ(std::lround(received.time * kRate), ticks.back()) << "the newest frame waited";
    }
  }
  return batches;
}

void expect_paced(const Seat& seat, Tick stride, Tick longest_wait) {
  std::optional<Tick> last;
  for (const std::vector<Tick>& batch : batches_of(seat)) {
    EXPECT_LE(batch.back() - batch.front(), longest_wait);
    for (const Tick tick : batch) {
      EXPECT_EQ(tick, last.value_or(tick - stride) + stride);
      last = tick;
    }
  }
  EXPECT_TRUE(last);
}

struct Paced : testing::Test, Theatre {
  Paced() : Theatre({.spectators = {.cameras = 1}}) {
    crew.must(set_camera("tv", "fly", ""));
    run_for(0.5);
  }

  Seat& join(std::string_view pacing, std::string_view cameras = R"("tv")") {
    Seat& added = crowd.emplace_back(service, now, Role::Spectator);
    added.must(
        fmt::format(R"("subscribe":{{"cameras":[{}],"allowMissing":true,{}}})", cameras, pacing));
    return added;
  }

  // How many messages the crowd is sent in each of the next ticks.
  std::vector<std::size_t> messages_a_tick(int ticks) {
    std::vector<std::size_t> counts(ticks);
    for (std::size_t& count : counts) {
      for (Seat& member : crowd) {
        member.tape.clear();
      }
      run_tick(last_tick + 1);
      count = std::ranges::count_if(crowd, [](const Seat& each) { return !each.tape.empty(); });
    }
    return counts;
  }

  std::list<Seat> crowd;
};

TEST_F(Paced, EveryFrameComesOnceAndInTimeWhileOthersComeAndGo) {
  struct Choice {
    std::string_view fields;
    Tick stride = 1;
    Tick longest_wait = 0;
  };
  const std::array<Choice, 6> choices{{{R"("batchTime":0.3)", 1, 3},
                                       {R"("batchTime":0.29)", 1, 2},
                                       {R"("poseRate":3)", 3, 0},
                                       {R"("poseRate":4,"batchTime":0.5)", 2, 4},
                                       {R"("poseRate":1,"batchTime":1)", 10, 10},
                                       {R"("poseRate":1000)", 1, 0}}};
  std::mt19937 random(1);
  std::map<const Seat*, std::pair<Choice, Seconds>> joined;
  run_for(30, [&] {
    const Choice& choice = choices.at(random() % choices.size());
    joined[&join(choice.fields)] = {choice, now};
    const auto leaving = std::next(crowd.begin(), static_cast<int>(random() % crowd.size()));
    if (const auto [chosen, since] = joined.at(&*leaving); now - since > 2.5) {
      expect_paced(*leaving, chosen.stride, chosen.longest_wait);
      EXPECT_GT(batches_of(*leaving).back().back() + chosen.longest_wait + chosen.stride,
                last_tick);
      crowd.erase(leaving);
    }
  });
}

TEST_F(Paced, AnEqualShareIsSentInEveryTick) {
  for (int count = 0; count < 24; ++count) {
    join(R"("batchTime":0.3)");
    join(R"("poseRate":3)");
    join(R"("poseRate":5,"batchTime":0.4)");
  }
  run_for(1);
  EXPECT_THAT(messages_a_tick(24), Each((24 / 4) + (24 / 3) + (24 / 6)));
}

TEST_F(Paced, SoItIsWhenEachWantsSomethingElse) {
  for (int count = 0; count < 20; ++count) {
    join(R"("batchTime":0.3)", fmt::format(R"("tv","missing{}")", count));
  }
  run_for(1);
  EXPECT_THAT(messages_a_tick(8), Each(20 / 4));
}

TEST_F(Paced, ABatchOfLargeFramesLeavesBeforeItPassesItsSize) {
  Seat& watcher = join(R"("all":true,"batchTime":1)");
  for (int count = 0; count < 40; ++count) {
    crew.must(set_camera(fmt::format("camera{}", count), "fly", ""));
  }
  run_for(4);
  expect_paced(watcher, 1, 10);
  const std::size_t frames = batches_of(watcher).back().size();
  const std::size_t bytes = watcher.tape.back().bytes.size();
  EXPECT_LE(bytes, limits::kBatchBytes);
  EXPECT_GT(bytes + (bytes / frames), limits::kBatchBytes);
}

TEST_F(Paced, FramesThatWaitAreSentEvenIfNoMoreFollow) {
  Seat& watcher = join(R"("batchTime":1)");
  run_for(1.5);
  const Tick last_filmed = last_tick;
  crew.must(R"("removeCamera":{"name":"tv"})");
  run_for(1);
  EXPECT_EQ(watcher.frame().tick(), last_filmed);
}

TEST_F(Paced, AnOwnCameraRunsAtEveryTickHoweverFewFramesAreWanted) {
  spectator.must(set_camera("mine", "fly", ""));
  spectator.must(R"("subscribe":{"cameras":["mine"],"poseRate":1})");
  run_for(1);
  const std::uint32_t cut = spectator.pose().cut();
  run_for(3);
  expect_paced(spectator, 10, 0);
  EXPECT_EQ(spectator.pose().cut(), cut);
}

TEST_F(Paced, OneWhoGoesOverItsShareIsSentTheFramesThatWereWaiting) {
  spectator.must(set_camera("mine", "fly", ""));
  spectator.must(R"("subscribe":{"cameras":["mine"],"batchTime":1})");
  run_for(1.5);
  const Tick last_within_share = last_tick;
  ASSERT_LT(spectator.frame().tick(), last_within_share);
  spectator.frame_allowance.emplace(service.limits()).take_frame_cpu(1, now);
  run_for(1);
  EXPECT_EQ(spectator.frame().tick(), last_within_share);
}

TEST_F(Paced, TheCrewIsSentItsFramesBeforeTheCrowd) {
  const Seat& fan = join(R"("poseRate":0)");
  crew.must(set_camera("zoom", "fly", ""));
  crew.must(R"("subscribe":{"cameras":["zoom"]})");
  run_for(0.5);
  EXPECT_EQ(crew.poses_sent_before + 1, fan.poses_sent_before);
}

TEST_F(Paced, BadPacingIsRefusedByNameAndChangesNothing) {
  spectator.must(R"("subscribe":{"cameras":["tv"]})");
  for (const std::string value : {"0.5", "-60", R"("NaN")"}) {
    EXPECT_EQ(spectator.refusal(R"("subscribe":{"poseRate":)" + value + "}").field(), "pose_rate");
  }
  for (const std::string value : {"-0.1", "100", R"("NaN")", R"("Infinity")"}) {
    EXPECT_EQ(spectator.refusal(R"("subscribe":{"batchTime":)" + value + "}").field(),
              "batch_time");
  }
  const v1::Error too_long = spectator.refusal(R"("subscribe":{"batchTime":10})");
  EXPECT_EQ(too_long.limit(), "batch_time");
  EXPECT_THAT(too_long.message(), HasSubstr("at most 1 s"));
  run_for(1);
  EXPECT_EQ(batches_of(spectator).size(), 10);
}

}  // namespace
}  // namespace camrig::theatre
