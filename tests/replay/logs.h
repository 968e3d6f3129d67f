#pragma once

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "camrig/v1/log.pb.h"
#include "replay/log_format.h"
#include "replay/log_writer.h"
#include "replay/recorder.h"
#include "replay/verify.h"

namespace camrig {

inline mcap::Sink sink_into(std::string& bytes) {
  return [&bytes](std::string_view more) {
    bytes += more;
    return Result<>();
  };
}

inline Result<Verified> verify_bytes(const std::string& bytes) {
  std::istringstream log(bytes);
  return verify_log(log);
}

template <typename T>
std::string error_of(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

// A room with a journal, driven as the service drives it: two cameras film one fed target.
class Shoot {
 public:
  explicit Shoot(Recorder& recorder, const std::string& name = "main")
      : room_(RoomSettings{}), journal_(recorder.journal(name, room_.settings())) {
    apply(SetCamera{.name = "close", .rig = "orbit", .params = {{"target", "hero"}}});
    apply(SetCamera{.name = "tv", .rig = "chase", .params = {{"target", "hero"}}});
  }

  void apply(const Action& action) {
    const Command command{.action = action, .client = 7, .time = room_.time_of(room_.tick())};
    const auto applied = room_.apply(command);
    ASSERT_TRUE(applied) << error_of(applied);
    journal_->applied(command);
  }

  // One command a tick.
  void run(int ticks, Tick stride = 1) {
    for (int i = 0; i < ticks; ++i) {
      const double t = room_.time_of(room_.tick());
      apply(FeedTargets{.time = 100 + t, .updates = {{.name = "hero", .position = {t, 0, t * t}}}});
      room_.step(room_.tick() + stride);
      journal_->stepped(room_);
    }
  }

 private:
  Room room_;
  std::unique_ptr<Journal> journal_;
};

// Every log goes to `sink`.
inline Recorder recorder_into(const mcap::Sink& sink, std::size_t queue_bytes = 1U << 24U) {
  const auto create = [sink](std::string_view stem) { return LogFile{.path = stem, .sink = sink}; };
  return Recorder(std::make_unique<LogWriter>(create, queue_bytes));
}

// A recorded shoot taken apart, so that it can be doctored and written again with true CRCs.
struct LogParts {
  static constexpr int kTicksPerChunk = 4;

  // Ticks 1 to `count`.
  explicit LogParts(int count) {
    std::string bytes;
    {
      Recorder recorder = recorder_into(sink_into(bytes));
      Shoot(recorder).run(count);
    }
    std::istringstream log(bytes);
    mcap::Reader reader(log);
    while (const auto message = reader.next().value()) {
      const std::string data(message->data);
      EXPECT_TRUE(message->topic == kHeaderChannel.topic
                      ? header.ParseFromString(data)
                      : ticks.emplace_back().ParseFromString(data));
    }
    header.clear_start_unix_nanos();  // So that every run writes the same bytes.
  }

  v1::LogTick& tick(Tick number) { return ticks.at(number - 1); }

  // Also fills `chunk_ends`. The first chunk holds the header alone.
  std::string write() {
    std::string bytes;
    mcap::Writer writer = start_log(sink_into(bytes));
    chunk_ends.clear();
    const auto close_chunk = [&] {
      EXPECT_TRUE(writer.close_chunk());
      chunk_ends.push_back(bytes.size());
    };
    EXPECT_TRUE(writer.add_message(kHeaderChannel.id, 0, header.SerializeAsString()));
    close_chunk();
    for (int written = 0; const auto& logged : ticks) {
      EXPECT_TRUE(writer.add_message(kTickChannel.id, ++written, logged.SerializeAsString()));
      if (written % kTicksPerChunk == 0) {
        close_chunk();
      }
    }
    EXPECT_TRUE(writer.finish());
    return bytes;
  }

  v1::LogHeader header;
  std::vector<v1::LogTick> ticks;
  std::vector<std::size_t> chunk_ends;  // Each is just past the chunk's message index.
};

}  // namespace camrig
