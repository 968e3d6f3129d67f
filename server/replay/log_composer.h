#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "replay/log_format.h"
#include "replay/mcap/writer.h"

namespace camrig {

// One tick, serialized. It never changes, so threads and files share it.
struct LogEntry {
  // The state is kept as the room saved it, since to copy it into a message holds up the tick.
  struct Checkpoint {
    // The whole `LogCheckpoint`.
    [[nodiscard]] std::string message(bool with_cameras = true) const;

    std::string head;   // A `LogCheckpoint` with no cameras.
    std::string world;  // Empty if it is in `head`, or was left out.
    std::string cameras;
    std::shared_ptr<const Level> level;  // In force.
    Seconds history = 0;                 // That the room keeps.
  };

  Tick tick = 0;
  std::string commands;  // A `LogTick`.
  std::optional<std::string> frame;
  std::shared_ptr<const Level> new_level;
  std::optional<Checkpoint> checkpoint;

  // In memory, without any level.
  [[nodiscard]] std::size_t bytes() const;
};

using LogEntries = std::vector<std::shared_ptr<const LogEntry>>;

// What a file starts with. Its ticks follow on from the last of `lead_in`, which has a checkpoint.
struct LogOpening {
  LogOrigin origin;
  std::optional<std::string> gap;  // A `LogGap`.
  LogEntries lead_in;
  bool lead_in_is_whole = false;  // It starts with the room's first tick, or else at a checkpoint.
};

// Lays one log out in an MCAP file. After an error it must not be used again.
class LogComposer {
 public:
  // `header` is a `LogHeader`.
  LogComposer(mcap::Sink sink, std::string header);

  // `open` adds the header and all else of `opening`.
  Result<> open(const LogOpening& opening);
  Result<> add(const LogEntry& entry, mcap::Nanos time);

  // For one who has only the messages. The first also adds the header.
  Result<> add(LogTopic topic, mcap::Nanos time, std::string_view message);

  Result<> close_chunk() { return file_.close_chunk(); }
  Result<> finish() { return file_.finish(); }

  [[nodiscard]] bool is_empty() const { return !has_header_; }
  // Of the entries added. Whenever the sink is called, it is being given all up to this.
  [[nodiscard]] std::optional<Tick> last_tick() const { return last_tick_; }

 private:
  Result<> add_header(mcap::Nanos time);
  Result<> add_level(const std::shared_ptr<const Level>& level, mcap::Nanos time);

  mcap::Writer file_;
  std::string header_;
  bool has_header_ = false;
  std::optional<Tick> last_tick_;
};

}  // namespace camrig
