#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "base/result.h"
#include "replay/log_file.h"
#include "replay/mcap/writer.h"

namespace camrig {

class Level;

// One room's recording, as both the tick thread and the writer's thread know it.
class Recording {
 public:
  explicit Recording(std::string room) : room_(std::move(room)) {}

  // Ends it before its room closes. Only the first cause is reported.
  void abandon(std::string_view cause);

  [[nodiscard]] bool abandoned() const { return abandoned_; }
  [[nodiscard]] const std::string& room() const { return room_; }

 private:
  std::string room_;
  std::atomic<bool> abandoned_ = false;
};

// The thread that does all file work, and the queue that feeds it. No call waits for the disk.
class LogWriter {
 public:
  using CreateFile = std::function<Result<LogFile>(std::string_view stem)>;

  LogWriter(CreateFile create_file, std::size_t queue_bytes);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  // Waits until all that was queued is written.
  ~LogWriter();

  // These take a serialized `LogHeader` or `LogTick`. If the queue has no room for it, the
  // recording is abandoned.
  std::shared_ptr<Recording> begin(std::string room, mcap::Nanos time, std::string header);
  void add_tick(const std::shared_ptr<Recording>& recording, mcap::Nanos time, std::string tick);

  // Goes before the tick that sets it. The writer's thread serializes it, a part at a time.
  void add_level(const std::shared_ptr<Recording>& recording, mcap::Nanos time,
                 std::shared_ptr<const Level> level);

  // Closes the file. An abandoned recording gets no summary, so that it reads as cut short.
  void end(const std::shared_ptr<Recording>& recording);

 private:
  enum class Step : std::uint8_t { Begin, Add, End };

  struct Entry {
    std::shared_ptr<Recording> recording;
    Step step;
    mcap::Nanos time = 0;
    std::string message;
    std::shared_ptr<const Level> level;  // In place of `message`.
    std::size_t level_bytes = 0;

    [[nodiscard]] std::size_t bytes() const { return sizeof(Entry) + message.size() + level_bytes; }
  };

  void enqueue(Entry entry);

  // On the writer's thread.
  void run();
  Result<> write(const Entry& entry);
  Result<> open_file(const Entry& entry);
  void close_chunks();

  CreateFile create_file_;
  std::size_t most_queued_bytes_;

  std::mutex mutex_;  // Never held during file work.
  std::condition_variable wake_;
  std::vector<Entry> queue_;
  bool urgent_ = false;
  bool stopping_ = false;
  std::atomic<std::size_t> queued_bytes_ = 0;  // Includes entries taken but not yet written.

  std::map<std::shared_ptr<Recording>, mcap::Writer> files_;  // The writer's thread's own.
  std::thread thread_;
};

}  // namespace camrig
