#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include <spdlog/sinks/ringbuffer_sink.h>
#include <spdlog/spdlog.h>

#include "replay/logs.h"

namespace camrig {

// A folder for logs, and what the recorder says.
class Recorded : public testing::Test {
 protected:
  static constexpr RoomSettings kSlowRoom{.tick_rate = 10, .history = 2};

  void SetUp() override {
    std::string name = (std::filesystem::temp_directory_path() / "camrig-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", messages));
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  std::vector<std::string> said(spdlog::level::level_enum level) {
    std::vector<std::string> lines;
    for (const auto& message : messages->last_raw()) {
      if (message.level == level) {
        lines.emplace_back(message.payload.data(), message.payload.size());
      }
    }
    return lines;
  }

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator()};
  }

  static Result<Verified> verify_path(const std::filesystem::path& path) {
    return open_log_file(path).and_then([](auto log) { return verify_log(std::move(log)); });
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
    while (!condition()) {
      if (std::chrono::steady_clock::now() > deadline) {
        return false;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
  }

  // It runs few ticks meanwhile, since a request has only so much room time.
  static Result<RecordingStatus> ask(Shoot& shoot, RecordAction action, Seconds seconds = 0) {
    std::optional<Result<RecordingStatus>> reply;
    shoot.journal().request({action, seconds}, [&](const auto& given) { reply = given; });
    for (int wait = 1; !reply; wait *= 2) {
      shoot.run(1);
      std::this_thread::sleep_for(std::chrono::milliseconds(reply ? 0 : wait));
    }
    return *reply;
  }

  std::filesystem::path folder;
  std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> messages =
      std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(100);
};

}  // namespace camrig
