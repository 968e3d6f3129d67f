#include "replay/recorder.h"

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

#include <gmock/gmock.h>
#include <spdlog/sinks/ringbuffer_sink.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "replay/log_file.h"
#include "replay/logs.h"

namespace camrig {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Recorded : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (fs::temp_directory_path() / "camrig-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", messages));
  }

  void TearDown() override { fs::remove_all(folder); }

  std::vector<std::string> said(spdlog::level::level_enum level) {
    std::vector<std::string> lines;
    for (const auto& message : messages->last_raw()) {
      if (message.level == level) {
        lines.emplace_back(message.payload.data(), message.payload.size());
      }
    }
    return lines;
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
  }

  static Result<Verified> verify_path(const fs::path& path) {
    std::ifstream log(path, std::ios::binary);
    return verify_log(log);
  }

  // Of every file in the folder: "room ticks", and "cut" if it is.
  [[nodiscard]] std::vector<std::string> outcomes() const {
    std::vector<std::string> found;
    for (const auto& path : files()) {
      const auto log = verify_path(path);
      found.push_back(
          log ? fmt::format("{} {}{}", log->origin.room, log->ticks, log->cut_short ? " cut" : "")
              : error_of(log));
    }
    return found;
  }

  // The deadline only ends a test that has already failed.
  static bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!condition() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return condition();
  }

  fs::path folder;
  std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> messages =
      std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(100);
};

TEST_F(Recorded, EveryKindOfCommandAndAStallRunAgainExactly) {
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
  ASSERT_TRUE(create_log_file(folder, "a").value().sink("first"));
  EXPECT_EQ(create_log_file(folder, "a").value().path, folder / "a-2.mcap");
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

TEST_F(Recorded, AFolderThatVanishesCostsOneErrorAndTheRoomRunsOn) {
  {
    const auto recorder = Recorder::open(folder / "gone").value();
    fs::remove(folder / "gone");
    Shoot(*recorder).run(50);
  }
  EXPECT_THAT(said(spdlog::level::err),
              ElementsAre(AllOf(HasSubstr("room 'main'"), HasSubstr("No such file"))));
}

TEST_F(Recorded, AFailedWriteEndsOnlyThatRoomsRecordingAndWhatWasWrittenVerifies) {
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  {
    const auto recorder = Recorder::open(folder).value();
    Shoot busy(*recorder, "busy");
    Shoot quiet(*recorder, "quiet");
    busy.run(10);
    const auto written = testing::Matches(UnorderedElementsAre("busy 10 cut", "quiet 0 cut"));
    ASSERT_TRUE(eventually([&] { return written(outcomes()); }));
    const rlimit small{.rlim_cur = 64'000, .rlim_max = usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    busy.run(3000);
    EXPECT_TRUE(eventually([&] { return !said(spdlog::level::err).empty(); }));
    busy.run(10);
    quiet.run(10);
  }
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
  EXPECT_THAT(said(spdlog::level::err),
              ElementsAre(AllOf(HasSubstr("room 'busy'"), HasSubstr("File too large"))));
  EXPECT_THAT(outcomes(),
              UnorderedElementsAre("quiet 10", testing::MatchesRegex("busy [1-9][0-9]+ cut")));
}

TEST_F(Recorded, AStalledDiskNeverHoldsUpATickAndAFullQueueEndsTheRecording) {
  std::promise<void> unstall;
  std::string bytes;
  {
    const auto stalled = [&, ready = unstall.get_future().share()](std::string_view more) {
      ready.wait();
      return sink_into(bytes)(more);
    };
    Recorder recorder = recorder_into(stalled, 20'000);
    Shoot shoot(recorder);
    shoot.run(500);
    unstall.set_value();
    shoot.run(50);
  }
  EXPECT_THAT(said(spdlog::level::err), ElementsAre(HasSubstr("not keeping up")));
  const Verified log = verify_bytes(bytes).value();
  EXPECT_TRUE(log.cut_short);
  EXPECT_THAT(log.ticks, AllOf(testing::Gt(10U), testing::Lt(500U)));
}

TEST_F(Recorded, TheQueueEmptiesAsItIsWrittenSoALogCanOutgrowIt) {
  {
    const auto create = [&](std::string_view stem) { return create_log_file(folder, stem); };
    Recorder recorder(std::make_unique<LogWriter>(create, 20'000));
    std::vector<std::string> expected;
    for (int room = 0; room < 10; ++room) {
      Shoot(recorder).run(10);
      expected.emplace_back("main 10");
      ASSERT_TRUE(eventually([&] { return outcomes() == expected; }));
    }
  }
  EXPECT_THAT(said(spdlog::level::err), IsEmpty());
}

}  // namespace
}  // namespace camrig
