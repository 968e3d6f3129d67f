#include <future>

#include <gmock/gmock.h>
#include <sys/resource.h>

#include "replay/recorded.h"

namespace camrig {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class FaultyDisk : public Recorded {
 protected:
  bool runs_until_said(Shoot& shoot, spdlog::level::level_enum level) {
    return eventually([&] {
      shoot.run(3);
      return !said(level).empty();
    });
  }

  // Each of the room's ticks is in one of two files, or else in the gap that the second marks.
  void expect_one_gap(Tick ticks, const std::string& cause) {
    const std::vector<std::string> logs = disk.files();
    ASSERT_EQ(logs.size(), 2U);
    const Verified before = verify_bytes(logs[0]).value();
    const Verified after = verify_bytes(logs[1]).value();
    EXPECT_EQ(before.ticks + after.missing_ticks + after.ticks, ticks);
    EXPECT_THAT(to_report(after), HasSubstr("The log marks 1 gap"));

    const auto player = player_of(logs[1]).value();
    ASSERT_TRUE(player->advance().value());
    EXPECT_EQ(player->gaps()[0].first_tick(), before.last_tick + 1);
    EXPECT_THAT(player->gaps()[0].cause(), HasSubstr(cause));
    EXPECT_THAT(said(spdlog::level::err), ElementsAre(HasSubstr(cause)));
    EXPECT_THAT(said(spdlog::level::warn),
                ElementsAre(HasSubstr(fmt::format("again; {} ticks", after.missing_ticks))));
  }

  Disk disk;
};

TEST_F(FaultyDisk, AFullDiskIsReportedOnceAndRecordingResumesWithItsGapMarked) {
  std::atomic<bool> full = false;
  disk.on_write = [&] { return full ? fail(ErrorCode::Unavailable, "no space") : Result<>(); };
  Tick ticks = 0;
  {
    Recorder recorder = disk.recorder();
    Shoot shoot(recorder, "main", kSlowRoom);
    shoot.run(30);
    ASSERT_TRUE(eventually(
        [&] { return !disk.files().empty() && verify_bytes(disk.files()[0]).value().ticks > 0; }));
    full = true;
    ASSERT_TRUE(runs_until_said(shoot, spdlog::level::err));
    shoot.run(50);
    const RecordingStatus status = ask(shoot, RecordAction::Status).value();
    EXPECT_TRUE(status.active);
    EXPECT_EQ(status.fault, "no space");
    EXPECT_EQ(status.gaps, 1U);

    full = false;
    ASSERT_TRUE(runs_until_said(shoot, spdlog::level::warn));
    EXPECT_EQ(ask(shoot, RecordAction::Status).value().fault, "");
    ticks = shoot.room().tick();
  }
  expect_one_gap(ticks, "no space");
}

// If a tick waited for the disk, this would never end.
TEST_F(FaultyDisk, AStalledDiskHoldsUpNoTickAndCostsAGapOnceTheQueueIsFull) {
  std::promise<void> unstall;
  disk.on_write = [ready = unstall.get_future().share()] {
    ready.wait();
    return Result<>();
  };
  Tick ticks = 0;
  {
    Recorder recorder = disk.recorder({}, 200'000);
    Shoot shoot(recorder, "main", kSlowRoom);
    shoot.run(500);
    unstall.set_value();
    ASSERT_TRUE(runs_until_said(shoot, spdlog::level::warn));
    ticks = shoot.room().tick();
  }
  expect_one_gap(ticks, "not keeping up");
}

TEST_F(FaultyDisk, ARequestIsRefusedWithTheDisksOwnCause) {
  disk.on_write = [] { return Result<>(fail(ErrorCode::Unavailable, "no space")); };
  Recorder recorder = disk.recorder({.on_request = true});
  Shoot shoot(recorder);
  shoot.run(5);
  EXPECT_EQ(error_of(ask(shoot, RecordAction::Save, 60)), "no space");
  EXPECT_EQ(error_of(ask(shoot, RecordAction::Start)), "no space; the server will keep trying");
}

TEST_F(FaultyDisk, AFolderThatVanishesCostsOneErrorAndTheRoomRunsOn) {
  {
    const auto recorder = Recorder::open(folder / "gone").value();
    std::filesystem::remove(folder / "gone");
    Shoot(*recorder, "main", kSlowRoom).run(100);
  }
  EXPECT_THAT(said(spdlog::level::err),
              ElementsAre(AllOf(HasSubstr("room 'main'"), HasSubstr("No such file"))));
}

TEST_F(FaultyDisk, AFailedWriteCutsOnlyThatRoomsLogAndWhatWasWrittenVerifies) {
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{.rlim_cur = 150'000, .rlim_max = usual.rlim_max};
  {
    const auto recorder = Recorder::open(folder).value();
    Shoot busy(*recorder, "busy");
    Shoot quiet(*recorder, "quiet");
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    EXPECT_TRUE(runs_until_said(busy, spdlog::level::err));
    quiet.run(10);
  }
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
  EXPECT_THAT(said(spdlog::level::err),
              ElementsAre(AllOf(HasSubstr("room 'busy'"), HasSubstr("File too large"))));
  EXPECT_THAT(outcomes(),
              UnorderedElementsAre("quiet 10", testing::MatchesRegex("busy [1-9][0-9]+ cut")));
}

TEST_F(FaultyDisk, TheQueueEmptiesAsItIsWrittenSoLogsCanOutgrowIt) {
  {
    Recorder recorder = disk.recorder({}, 20'000);
    for (std::size_t room = 0; room < 10; ++room) {
      Shoot(recorder).run(10);
      ASSERT_TRUE(eventually([&] {
        const std::vector<std::string> logs = disk.files();
        return logs.size() > room && logs.back().ends_with(mcap::kMagic);
      }));
    }
  }
  EXPECT_THAT(said(spdlog::level::err), IsEmpty());
}

}  // namespace
}  // namespace camrig
