#include "replay/recorder.h"

#include <fstream>

#include <gmock/gmock.h>

#include "replay/log_player.h"
#include "replay/recorded.h"
#include "replay/recover.h"

namespace camrig {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST_F(Recorded, CommandsInAnotherFrameAndAStallRunAgainExactly) {
  {
    const auto recorder = Recorder::open(folder).value();
    Shoot shoot(*recorder);
    shoot.run(20);
    const Frame unreal = Frame::named("unreal").value();
    shoot.apply(SetCamera{.name = "tv", .params = {{"distance", 333.3}}, .frame = unreal});
    const Value::List points{Vec3{0, 0, 0}, Vec3{700, 10, 0}, Vec3{0, 900, 30}};
    shoot.apply(
        SetTarget{.name = "bot", .mover = "path", .params = {{"points", points}}, .frame = unreal});
    shoot.apply(SetCamera{.name = "drone", .rig = "follow", .params = {{"target", "bot"}}});
    shoot.apply(ApplyInput{.camera = "close", .state = {.sequence = 1, .look_degrees = {1.1, 7}}});
    shoot.run(20);
    shoot.run(1, 500);
    shoot.apply(ClientLeft{});
    shoot.apply(RemoveCamera{.name = "close"});
    shoot.apply(RemoveTarget{.name = "bot"});
    shoot.run(20);
  }
  ASSERT_THAT(outcomes(), ElementsAre("main 61"));
  const Verified log = verify_path(files().front()).value();
  EXPECT_EQ(log.commands, 61U + 2U + 7U);
  EXPECT_EQ(log.last_tick, 560U);
  EXPECT_THAT(said(spdlog::level::info), ElementsAre(HasSubstr(files().front().string())));
}

TEST_F(Recorded, TicksReachTheDiskWhileTheRoomIsStillOpen) {
  const auto recorder = Recorder::open(folder).value();
  Shoot shoot(*recorder);
  shoot.run(5);
  EXPECT_TRUE(eventually([&] { return outcomes() == std::vector<std::string>{"main 5 cut"}; }));
}

TEST_F(Recorded, RoomsWithAnyNameGetAFileEachInsideTheFolder) {
  const std::string longest(128, 'n');
  {
    const auto recorder = Recorder::open(folder).value();
    for (int ticks = 1;
         const std::string room : {"../a", "/a", "a", "a", "競技場", longest.c_str()}) {
      Shoot(*recorder, room).run(ticks++);
    }
  }
  EXPECT_THAT(outcomes(),
              UnorderedElementsAre("../a 1", "/a 2", "a 3", "a 4", "競技場 5", longest + " 6"));
}

TEST_F(Recorded, AFileIsNamedForItsRoomAndTheUtcTimeAndNeverReplacesAnother) {
  const mcap::Nanos billionth_second = 1'000'000'000'000'000'000;
  EXPECT_EQ(log_stem("pit-2", billionth_second), "pit-2-20010909T014640Z");
  EXPECT_EQ(log_stem("-rf ../$x", 0), "_rf_x-19700101T000000Z");
  const auto logs = LogFolder::open(folder).value();
  ASSERT_TRUE(logs->create("a").value().sink("first"));
  EXPECT_EQ(logs->create("a").value().path, folder / "a-2.mcap");
  EXPECT_EQ(fs::file_size(folder / "a.mcap"), 5U);
}

TEST_F(Recorded, OpeningMakesTheFolderAndLeavesItEmpty) {
  ASSERT_TRUE(Recorder::open(folder / "a" / "b"));
  EXPECT_TRUE(fs::is_empty(folder / "a" / "b"));
}

TEST_F(Recorded, AFolderThatCannotBeMadeOrWrittenIsRefusedByName) {
  std::ofstream(folder / "file") << "in the way";
  EXPECT_THAT(error_of(Recorder::open(folder / "file")),
              AllOf(HasSubstr("cannot record to"), HasSubstr("file': Not a directory")));
  // Not even root can create a file there.
  EXPECT_THAT(error_of(Recorder::open("/proc")), HasSubstr("cannot record to '/proc'"));
}

TEST_F(Recorded, FilesRotateByTimeWithNoTickLostOrRepeated) {
  Shoot(*Recorder::open(folder, {.rotate_seconds = 4}).value(), "main", kSlowRoom).run(100);
  EXPECT_THAT(outcomes(), UnorderedElementsAre("main 40", "main 40", "main 20"));
}

TEST_F(Recorded, ARoomIsRecordedOnlyBetweenStartAndStop) {
  const auto recorder = Recorder::open(folder, {.on_request = true}).value();
  Shoot shoot(*recorder, "main", kSlowRoom);
  shoot.run(120);
  EXPECT_FALSE(ask(shoot, RecordAction::Status).value().active);
  EXPECT_THAT(files(), IsEmpty());

  const Tick started_at = shoot.room().tick() + 1;
  const RecordingStatus started = ask(shoot, RecordAction::Start).value();
  EXPECT_TRUE(started.active);
  EXPECT_EQ(ask(shoot, RecordAction::Start).value().file, started.file);
  shoot.run(30);
  const Tick stopped_at = shoot.room().tick() + 1;
  EXPECT_EQ(ask(shoot, RecordAction::Stop).value().file, started.file);
  shoot.run(30);

  EXPECT_THAT(files(), ElementsAre(folder / started.file));
  EXPECT_THAT(outcomes(), ElementsAre(fmt::format("main {}", stopped_at - started_at)));
}

TEST_F(Recorded, StopAndSaveKeepTheCommandsThatCameSinceTheLastTick) {
  // The file is also due to rotate in the tick that ends it.
  const auto recorder = Recorder::open(folder, {.rotate_seconds = 1}).value();
  for (const RecordAction action : {RecordAction::Stop, RecordAction::Save}) {
    Shoot shoot(*recorder, action == RecordAction::Stop ? "stopped" : "saved", kSlowRoom);
    shoot.run(9);
    shoot.apply(AddEvent{{.kind = "last"}});
    const auto file = folder / ask(shoot, action, 60).value().file;
    const auto player = LogPlayer::open(open_log_file(file).value(), RerunScope::World).value();
    ASSERT_TRUE(player->seek(10).value());
    EXPECT_THAT(player->logged().DebugString(), testing::HasSubstr("kind: \"last\""));
  }
}

TEST_F(Recorded, RotatedFilesPutEndToEndAreJoinedOrSaidToBeLeftOut) {
  Disk disk;
  {
    Recorder recorder = disk.recorder({.rotate_seconds = 6});
    Shoot shoot(recorder, "main", kSlowRoom);
    shoot.apply(fence(20));
    shoot.run(170);
  }
  const auto parts = disk.files();
  ASSERT_EQ(parts.size(), 3U);
  std::string joined;
  const auto join = [&](const std::string& bytes) {
    joined.clear();
    return recover_log(bytes, sink_into(joined)).value();
  };

  EXPECT_EQ(join(parts[0] + parts[1] + parts[2]).joins, 2U);
  EXPECT_EQ(verify_bytes(joined).value().ticks, 170U);

  EXPECT_EQ(join(parts[0] + parts[2]).ticks, 110U);
  EXPECT_EQ(verify_bytes(joined).value().missing_ticks, 60U);

  const Recovered backwards = join(parts[1] + parts[0] + parts[2]);
  EXPECT_THAT(backwards.left_out, ElementsAre(testing::FieldsAre(testing::Le(parts[1].size()),
                                                                 std::nullopt, 60U, 1U, 60U)));
  EXPECT_EQ(verify_bytes(joined).value().ticks, 110U);
}

TEST_F(Recorded, TheLastMinuteOfARoomThatIsNotRecordedCanBeSaved) {
  const auto recorder = Recorder::open(folder, {.on_request = true}).value();
  Shoot shoot(*recorder, "main", kSlowRoom);
  shoot.apply(fence(20));
  shoot.run(30);
  const RecordingStatus young = ask(shoot, RecordAction::Save, 60).value();
  EXPECT_EQ(verify_path(folder / young.file).value().ticks, 31U);

  shoot.run(900);
  const Tick asked_at = shoot.room().tick();
  const RecordingStatus saved = ask(shoot, RecordAction::Save, 60).value();
  EXPECT_FALSE(saved.active);
  EXPECT_THAT(saved.file, EndsWith("-saved.mcap"));
  const Verified log = verify_path(folder / saved.file).value();
  EXPECT_EQ(log.last_tick, asked_at + 1);
  EXPECT_THAT(log.ticks, AllOf(testing::Ge(600U), testing::Lt(650U)));
  EXPECT_EQ(log.unchecked_ticks, 0U);
}

TEST_F(Recorded, ShortOfMemoryARoomSavesLessAndWhatItSavesVerifies) {
  const auto recorder =
      Recorder::open(folder, {.on_request = true, .recent_bytes = 150'000}).value();
  Shoot shoot(*recorder, "main", kSlowRoom);
  shoot.run(700);
  const RecordingStatus saved = ask(shoot, RecordAction::Save, 60).value();
  EXPECT_THAT(verify_path(folder / saved.file).value().ticks,
              AllOf(testing::Gt(50U), testing::Lt(600U)));
}

TEST_F(Recorded, FilesRotateBySizeAndTheOldestGoToKeepWithinTheCap) {
  constexpr std::uint64_t kCap = 400'000;
  std::ofstream(folder / "notes.mcap") << "not the recorder's";
  Tick last = 0;
  {
    const auto recorder = Recorder::open(folder, {.disk_bytes = kCap}).value();
    Shoot shoot(*recorder, "main", kSlowRoom);
    const auto has_deleted = testing::Matches(testing::Contains(HasSubstr("deleted")));
    ASSERT_TRUE(eventually([&] {
      shoot.run(10);
      return has_deleted(said(spdlog::level::info));
    }));
    last = shoot.room().tick();
  }
  ASSERT_TRUE(fs::remove(folder / "notes.mcap"));
  std::uint64_t bytes = 0;
  std::map<Tick, Tick> firsts_by_last;
  for (const fs::path& path : files()) {
    bytes += fs::file_size(path);
    const Verified log = verify_path(path).value();
    firsts_by_last[log.last_tick] = log.last_tick + 1 - log.ticks;
  }
  EXPECT_LE(bytes, kCap);
  EXPECT_GT(firsts_by_last.begin()->second, 1U);
  EXPECT_EQ(firsts_by_last.rbegin()->first, last);
}

TEST_F(Recorded, TheCapSparesSavedLogsUntilLastAndOpenOnesAlways) {
  const auto logs = LogFolder::open(folder, 30).value();
  const auto write = [&](const std::string& stem) {
    LogFile file = logs->create(stem).value();
    EXPECT_TRUE(file.sink("ten bytes."));
    return file;
  };
  const fs::path saved = write(log_stem("a", 0) + "-saved").path;
  const LogFile open = write(log_stem("b", 0));
  write(log_stem("c", 0));
  const LogFile newest = write(log_stem("d", 0));
  EXPECT_THAT(files(), UnorderedElementsAre(saved, open.path, newest.path));
  EXPECT_TRUE(newest.sink("ten bytes."));
  EXPECT_THAT(error_of(newest.sink("more")), HasSubstr("have filled the limit of 30 bytes"));
  EXPECT_THAT(files(), UnorderedElementsAre(open.path, newest.path));
}

}  // namespace
}  // namespace camrig
