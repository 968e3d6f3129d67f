#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "camrig/v1/log.pb.h"
#include "replay/log_format.h"
#include "replay/mcap/index.h"
#include "replay/mcap/reader.h"

namespace camrig {

// Its errors name the path.
Result<std::unique_ptr<std::istream>> open_log_file(const std::filesystem::path& path);

// Reads a replay log's messages, and checks that they are whole and in order. It runs nothing. Its
// memory is one chunk and one level. Only `chunks`, and what needs them, need a file that can seek.
class LogReader {
 public:
  enum class Found : std::uint8_t { LiveTick, History, Checkpoint, Gap, End };

  explicit LogReader(std::istream& input) : input_(&input), messages_(input) {}

  // Call this first.
  Result<LogOrigin> read_header();

  // `End` is also what a cut gives.
  Result<Found> next();
  [[nodiscard]] bool cut_short() const { return messages_.cut_short(); }

  // The last of each that was found. A `History` is a tick too.
  [[nodiscard]] const v1::LogTick& tick() const { return tick_; }
  [[nodiscard]] const v1::LogCheckpoint& checkpoint() const { return checkpoint_; }
  [[nodiscard]] const v1::LogGap& gap() const { return gap_; }
  // The serialized `Frame` of the last tick, unless poses were left out.
  [[nodiscard]] std::optional<std::string_view> frame() const;

  // The last level that came, or that `find_level` found. Null if that is not the one with this id.
  Result<std::shared_ptr<const Level>> level(std::uint64_t id);

  // These three lose the reader's place, so a `seek` must come before the next `next`.
  Result<std::span<const mcap::ChunkPlace>> chunks();
  Result<> find_level(std::uint64_t id, const mcap::ChunkPlace& before);
  void seek(const mcap::ChunkPlace& chunk);

 private:
  // It skips topics that this release does not know.
  Result<std::optional<std::pair<LogTopic, mcap::Message>>> next_message();
  Result<> take_tick(LogTopic topic, const mcap::Message& message);
  Result<> take_level_part(std::string_view bytes);

  std::istream* input_;
  mcap::Reader messages_;
  std::optional<std::vector<mcap::ChunkPlace>> chunks_;

  bool has_sought_ = false;
  std::map<LogTopic, std::uint32_t> next_sequences_;
  Tick earliest_tick_ = 0;
  Tick latest_tick_ = 0;

  v1::LogTick tick_;
  v1::LogCheckpoint checkpoint_;
  v1::LogGap gap_;
  std::string frame_;
  std::string next_frame_;
  std::optional<mcap::Nanos> next_frame_time_;
  bool has_frame_ = false;

  // Indexing a level is slow, so it waits until the level is asked for.
  std::shared_ptr<const Level> level_;
  std::uint64_t level_id_ = 0;  // In the log. Another build may give the same mesh another.
  Mesh mesh_;
  std::uint64_t mesh_id_ = 0;  // Once it is whole.
  std::uint32_t next_part_ = 0;
};

}  // namespace camrig
