#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>

#include "base/result.h"
#include "replay/mcap/reader.h"
#include "room/room.h"

namespace camrig::v1 {
class LogTick;
}

namespace camrig {

// What a log's header says.
struct LogOrigin {
  std::string room;
  RoomSettings settings;
  std::string release;
};

// Reads a replay log front to back: `read_header` once, then `read_tick` until it gives false.
class LogReader {
 public:
  explicit LogReader(std::istream& input) : messages_(input) {}

  Result<LogOrigin> read_header();

  // False at the end of the log, or at a cut. No tick is missing, and their numbers rise.
  Result<bool> read_tick(v1::LogTick& out);

  // The last level that came before that tick, for `read_logged`. Null if none has.
  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }

  [[nodiscard]] bool cut_short() const { return messages_.cut_short(); }

 private:
  // The next header or tick. It takes in levels, and skips topics that this release does not know.
  Result<std::optional<mcap::Message>> next_known();
  Result<> add_level_part(std::string_view bytes);

  mcap::Reader messages_;
  std::uint32_t next_sequence_ = 0;
  std::shared_ptr<const Level> level_;
  Mesh next_level_;
  std::uint32_t next_part_ = 0;
  Tick earliest_tick_ = 0;
  Tick latest_tick_ = 0;
};

}  // namespace camrig
