#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/limits.h"
#include "base/result.h"
#include "room/journal.h"

namespace camrig {

class LatestLineage;
class LogWriter;
struct RecentBudget;

// Nanoseconds since 1970 UTC.
std::uint64_t system_wall_clock();

struct RecordOptions {
  bool on_request = false;  // A room is not recorded until a client asks.
  bool with_poses = true;
  // A new file starts when either is reached.
  std::uint64_t rotate_bytes = 1'000'000'000;
  Seconds rotate_seconds = 3600;
  std::optional<std::uint64_t> disk_bytes;  // For all the logs in the folder.
  std::size_t recent_bytes = limits::kLogRecentBytes;
  std::function<std::uint64_t()> wall_clock = system_wall_clock;
};

// Records each room to replay logs of its own. A journal only serializes and queues, and one thread
// does all file work. If the disk fails or falls too far behind, the room carries on, and its
// recording resumes in a new file that marks the gap.
class Recorder {
 public:
  // Creates `folder` if need be, and checks that it can be written.
  static Result<std::unique_ptr<Recorder>> open(const std::filesystem::path& folder,
                                                RecordOptions options = {});

  // `latest_opening` is the highest `LogHeader.opening` that the folder has.
  Recorder(std::unique_ptr<LogWriter> writer, const RecordOptions& options,
           std::uint64_t latest_opening = 0);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  // Waits until every file is finished. Journals must be destroyed first.
  ~Recorder();

  // For a room that opens now, on any thread.
  std::unique_ptr<Journal> journal(const std::string& room, const RoomSettings& settings);

  // Of all that is waiting for the disk.
  [[nodiscard]] std::size_t backlog_bytes() const;
  // As `LogWriter::faults`.
  [[nodiscard]] std::uint64_t faults() const;

 private:
  RecordOptions options_;
  std::unique_ptr<LatestLineage> latest_;
  std::unique_ptr<RecentBudget> budget_;
  std::unique_ptr<LogWriter> writer_;
};

}  // namespace camrig
