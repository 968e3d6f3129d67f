#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "base/result.h"
#include "room/journal.h"

namespace camrig {

class LogWriter;

// Records each room to a replay log of its own. A journal only serializes and queues, and one
// thread does all file work. If the disk fails or falls too far behind, that room's recording ends
// with an error in the server's log, and the room carries on.
class Recorder {
 public:
  // Creates `directory` if need be, and checks that it can be written.
  static Result<std::unique_ptr<Recorder>> open(const std::filesystem::path& directory);

  explicit Recorder(std::unique_ptr<LogWriter> writer);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  // Waits until every file is finished. Journals must be destroyed first.
  ~Recorder();

  // Starts the log of a room that opens now.
  std::unique_ptr<Journal> journal(const std::string& room, const RoomSettings& settings);

 private:
  std::unique_ptr<LogWriter> writer_;
};

}  // namespace camrig
