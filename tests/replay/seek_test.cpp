#include <gmock/gmock.h>

#include "replay/busy_match.h"
#include "replay/log_parts.h"
#include "support/effort.h"

namespace camrig {
namespace {

// A busy match in files of 25 s.
class SoughtLog : public testing::TestWithParam<unsigned> {
 protected:
  void record(Seconds seconds, const RecordOptions& options) {
    Disk disk;
    {
      Recorder recorder = disk.recorder(options);
      BusyMatch match(recorder, GetParam());
      match.run(seconds);
      moments = match.moments;
    }
    files = disk.files();
  }

  // At one tick in `stride`, in an order that makes each seek start afresh.
  void expect_seeks_as_played(const std::string& file, Tick stride) const {
    const auto player = player_of(file).value();
    const LogSpan span = player->span().value().value();  // NOLINT(*-optional-access)
    for (Tick back = 0; back <= span.last - span.first; back += stride) {
      const auto& [tick, moment] = *moments.lower_bound(span.last - back);
      const Result<bool> sought = player->seek(span.last - back);
      ASSERT_TRUE(sought.value_or(false)) << error_of(sought);
      ASSERT_EQ(player->room().tick(), tick);
      ASSERT_TRUE(player->is_exact()) << tick;
      ASSERT_EQ(BusyMatch::Moment::of(player->room()), moment) << tick;
    }
  }

  std::map<Tick, BusyMatch::Moment> moments;
  std::vector<std::string> files;
};

TEST_P(SoughtLog, EachRotatedFileStandsAloneAndSeekingGivesWhatPlayingGave) {
  const Seconds file_seconds = test::kSampleOnly ? 3 : 25;
  record(2.5 * file_seconds, {.rotate_seconds = file_seconds});
  ASSERT_GE(files.size(), 3U);
  std::size_t ticks = 0;
  for (const std::string& file : files) {
    const Result<Verified> verified = verify_bytes(file);
    ASSERT_TRUE(verified) << error_of(verified);
    ticks += verified->ticks;
    expect_seeks_as_played(file, test::kSampleOnly ? 1000 : 67);
  }
  EXPECT_EQ(ticks, moments.size());
}

INSTANTIATE_TEST_SUITE_P(Seeds, SoughtLog, testing::Range(1U, test::kSampleOnly ? 2U : 5U));

class ShootLog : public testing::Test {
 protected:
  static constexpr Tick kTicks = test::kSampleOnly ? 60 : 170;

  LogParts log = LogParts::of_shoot(kTicks);
};

std::map<Tick, std::uint64_t> hashes_as_played(const std::string& bytes) {
  std::map<Tick, std::uint64_t> hashes;
  for (const auto player = player_of(bytes).value(); player->advance().value();) {
    hashes[player->room().tick()] = player->room().state_hash();
  }
  return hashes;
}

TEST_F(ShootLog, SeekingToEveryTickGivesTheHashOfPlayingToItWithAnIndexOrWithout) {
  const std::string whole = log.write();
  const auto hashes = hashes_as_played(whole);
  ASSERT_EQ(hashes.size(), kTicks);
  for (const std::string& bytes : {whole, whole.substr(0, whole.size() - 1000)}) {
    const auto player = player_of(bytes).value();
    for (Tick tick = kTicks; tick > 0; tick -= test::kSampleOnly ? 10 : 1) {
      ASSERT_TRUE(player->seek(tick).value());
      ASSERT_TRUE(player->is_exact());
      ASSERT_EQ(player->room().state_hash(), hashes.at(tick)) << tick;
    }
  }
}

TEST_F(ShootLog, SeekingPastEitherEndStopsThere) {
  const auto player = player_of(log.write()).value();
  ASSERT_TRUE(player->seek(kTicks + 1000).value());
  EXPECT_EQ(player->room().tick(), kTicks);
  EXPECT_FALSE(player->advance().value());
  ASSERT_TRUE(player->seek(0).value());
  EXPECT_EQ(player->room().tick(), 1U);
}

// As after a rig has been corrected: the poses are not what this build makes, nor is the state.
TEST_F(ShootLog, AnotherBuildsLogGivesItsOwnPosesAndItsTargetsAndCamerasAnywhere) {
  log.header.set_build("f00d");
  for (Tick tick = 1; tick <= kTicks; ++tick) {
    log.edit_poses(tick, [&](v1::Frame& frame) { frame.add_poses()->set_camera("zeppelin"); });
    if (tick % 50 == 0) {
      log.edit_checkpoint(tick, [](v1::LogCheckpoint& checkpoint) {
        checkpoint.set_world("of another layout");
        checkpoint.set_cameras("likewise");
      });
    }
  }
  for (const RerunScope scope : {RerunScope::Cameras, RerunScope::World}) {
    const auto player = player_of(log.write(), scope).value();
    for (const Tick tick : {kTicks, Tick{55}, Tick{20}}) {
      ASSERT_TRUE(player->seek(tick).value());
      EXPECT_EQ(player->recorded_poses().value()->poses(2).camera(), "zeppelin");
      EXPECT_NE(player->cameras().find("tv"), nullptr);
      EXPECT_NE(player->room().scenery().level_id(), 0U);
      const Seconds time = player->room().time_of(tick) - 1;
      const auto hero = player->room().targets().tracks().find("hero")->at(time);
      EXPECT_NEAR(hero.value().position.x, time, 1e-6);  // NOLINT(*-optional-access)
    }
  }
}

}  // namespace
}  // namespace camrig
