#pragma once

#include <string>
#include <vector>

#include "camrig/v1/log.pb.h"
#include "replay/log_composer.h"
#include "replay/logs.h"

namespace camrig {

// A log taken apart, so that it can be doctored and written again with true CRCs. Where its chunks
// end then depends on no clock.
class LogParts {
 public:
  static constexpr std::uint32_t kTickRate = 10;

  struct Part {
    LogTopic topic;
    Tick tick;
    std::string data;
  };

  explicit LogParts(const std::string& bytes) {
    std::istringstream log(bytes);
    mcap::Reader reader(log);
    while (const auto message = reader.next().value()) {
      if (message->channel == id_of(LogTopic::Header)) {
        EXPECT_TRUE(header.ParseFromString(std::string(message->data)));
      } else {
        const double time = static_cast<double>(message->time - header.start_unix_nanos()) / 1e9;
        parts.push_back({static_cast<LogTopic>(message->channel),
                         static_cast<Tick>(std::round(time * header.tick_rate())),
                         std::string(message->data)});
      }
    }
    header.clear_start_unix_nanos();
  }

  // Ticks 1 to `count` of a shoot, with a level from tick 3 on. Its checkpoints follow ticks 50,
  // 100 and so on.
  static LogParts of_shoot(int count, const RecordOptions& options = {}) {
    Disk disk;
    {
      Recorder recorder = disk.recorder(options);
      Shoot shoot(recorder, "main", {.tick_rate = kTickRate, .history = 2});
      shoot.run(2);
      shoot.apply(fence(20));
      shoot.run(count - 2);
    }
    return LogParts(disk.files().back());
  }

  template <typename Message>
  void edit(LogTopic topic, Tick tick, const std::function<void(Message&)>& change) {
    const auto part = std::ranges::find_if(
        parts, [&](const Part& one) { return one.topic == topic && one.tick == tick; });
    ASSERT_NE(part, parts.end());
    Message message;
    ASSERT_TRUE(message.ParseFromString(part->data));
    change(message);
    part->data = message.SerializeAsString();
  }

  void edit_tick(Tick tick, const std::function<void(v1::LogTick&)>& change) {
    edit(LogTopic::Ticks, tick, change);
  }
  void edit_poses(Tick tick, const std::function<void(v1::Frame&)>& change) {
    edit(LogTopic::Frames, tick, change);
  }
  void edit_checkpoint(Tick tick, const std::function<void(v1::LogCheckpoint&)>& change) {
    edit(LogTopic::Checkpoints, tick, change);
  }

  [[nodiscard]] std::string write() const {
    std::string bytes;
    LogComposer log(sink_into(bytes), header.SerializeAsString());
    const Tick rate = std::max(header.tick_rate(), 1U);
    for (const Part& part : parts) {
      EXPECT_TRUE(log.add(part.topic, part.tick * mcap::kNanosPerSecond / rate, part.data));
    }
    EXPECT_TRUE(log.finish());
    return bytes;
  }

  v1::LogHeader header;
  std::vector<Part> parts;
};

}  // namespace camrig
