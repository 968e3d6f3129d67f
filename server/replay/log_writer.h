#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/result.h"
#include "replay/log_composer.h"
#include "replay/log_folder.h"

namespace camrig {

// How far the writer's thread has come with one file.
struct LogProgress {
  std::string name;  // Once its opening is on disk.
  std::uint64_t bytes = 0;
  std::uint64_t opening_bytes = 0;
  std::optional<Tick> last_tick;  // On disk.
  bool closed = false;
  std::string fault;  // If that is why.
};

void report_outage(std::string_view room, std::string_view cause);

// A file, as both the tick thread and the writer's thread know it.
class LogHandle {
 public:
  // A failure to open a file that `retries` is part of an outage that has been reported.
  LogHandle(std::string room, bool retries) : room_(std::move(room)), retries_(retries) {}

  // On the writer's thread, when the file is finished or has failed.
  void close(const Result<>& outcome);

  // `use(progress)` runs under a lock that is never held during file work.
  template <typename Use>
  auto with_progress(const Use& use) {
    const std::scoped_lock lock(mutex_);
    return use(progress_);
  }
  LogProgress progress() { return with_progress(std::identity()); }

 private:
  std::string room_;
  bool retries_;
  std::mutex mutex_;
  LogProgress progress_;
};

// The thread that does all file work, and the queue that feeds it. No call waits for the disk.
class LogWriter {
 public:
  using CreateFile = std::function<Result<LogFile>(std::string_view stem)>;

  // Who calls `run_round`.
  enum class Rounds : std::uint8_t { OwnThread, Caller };

  // How often chunks are closed. It leaves time for the write itself within the one second that a
  // killed server may lose.
  static constexpr std::chrono::milliseconds kChunkPeriod{750};

  LogWriter(CreateFile create_file, std::size_t queue_bytes, Rounds rounds = Rounds::OwnThread);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  // Its own thread first writes all that was queued. Without one that is lost, as in a kill.
  ~LogWriter();

  // An opening can be larger than the queue, so those waiting have a queue's worth of their own,
  // which the last may overrun.
  [[nodiscard]] bool can_begin() const { return opening_bytes_ < most_queued_bytes_; }
  // Starts a file with `opening` and then `entries`. It needs `can_begin`, and later an `end`.
  std::shared_ptr<LogHandle> begin(std::string stem, LogOpening opening, LogEntries entries);
  // False if the queue has no room for it.
  [[nodiscard]] bool add(const std::shared_ptr<LogHandle>& log,
                         std::shared_ptr<const LogEntry> entry);
  void end(const std::shared_ptr<LogHandle>& log);

  // Queued and not yet written. Open chunks are not counted.
  [[nodiscard]] std::size_t backlog_bytes() const { return queued_bytes_ + opening_bytes_; }
  // How often a file has failed, or the queue has been full.
  [[nodiscard]] std::uint64_t faults() const { return faults_; }

  // These are for `Rounds::Caller`. A round is due at once if a file is to start or end, or much is
  // queued. A tick reaches its file only when its chunk is closed.
  [[nodiscard]] bool is_round_due();
  void run_round(bool close_chunks);

 private:
  struct Start {
    std::string stem;
    LogOpening opening;
    LogEntries entries;
  };

  // With neither `start` nor `entry`, it ends the file.
  struct Job {
    std::shared_ptr<LogHandle> log;
    std::unique_ptr<Start> start;
    std::shared_ptr<const LogEntry> entry;
    std::size_t bytes = 0;
  };

  class OpenLog;
  using OpenLogs = std::map<std::shared_ptr<LogHandle>, std::unique_ptr<OpenLog>>;

  [[nodiscard]] std::size_t weight_of(const LogEntry& entry) const;
  void enqueue(Job job);

  // On the writer's thread.
  void run();
  Result<> write(const Job& job);

  CreateFile create_file_;
  std::size_t most_queued_bytes_;

  std::mutex mutex_;  // Never held during file work.
  std::condition_variable wake_;
  std::vector<Job> queue_;
  bool urgent_ = false;
  bool stopping_ = false;
  // These include jobs taken but not yet written.
  std::atomic<std::size_t> queued_bytes_ = 0;
  std::atomic<std::size_t> opening_bytes_ = 0;
  std::atomic<std::uint64_t> faults_ = 0;

  OpenLogs logs_;
  std::thread thread_;
};

}  // namespace camrig
