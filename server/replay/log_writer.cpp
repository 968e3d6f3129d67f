#include "replay/log_writer.h"

#include <chrono>
#include <csignal>
#include <utility>

#include <spdlog/spdlog.h>

#include "base/limits.h"
#include "base/text.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

// Below this the thread sleeps until chunks are due, so that an ordinary tick wakes nobody.
constexpr std::size_t kUrgentBytes = limits::kMiB;

// Passing `ulimit -f` then fails the write, where it would have killed the server.
void block_file_size_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

void report_outage(std::string_view room, std::string_view cause) {
  spdlog::error("a log of room {} is cut short: {}", quote(room), cause);
}

void LogHandle::close(const Result<>& outcome) {
  if (!outcome && !(retries_ && progress().name.empty())) {
    report_outage(room_, outcome.error().message);
  }
  with_progress([&](LogProgress& progress) {
    progress.closed = true;
    progress.fault = outcome ? "" : outcome.error().message;
  });
}

// A file on the writer's thread, which tells its handle what has reached the disk.
class LogWriter::OpenLog {
 public:
  OpenLog(LogFile file, const LogOrigin& origin, LogHandle& handle)
      : file_(std::move(file)),
        origin_(origin),
        handle_(&handle),
        composer_(std::bind_front(&OpenLog::send, this), write_origin(origin)) {}
  OpenLog(const OpenLog&) = delete;
  OpenLog& operator=(const OpenLog&) = delete;

  // Each try on a full disk would otherwise leave a stub.
  ~OpenLog() {
    if (std::error_code ignored; !opened_) {
      std::filesystem::remove(file_.path, ignored);
    }
  }

  Result<> open(const LogOpening& opening) {
    CAMRIG_TRY(composer_.open(opening));
    CAMRIG_TRY(composer_.close_chunk());
    opened_ = true;
    handle_->with_progress([&](LogProgress& progress) {
      progress.name = file_.path.filename();
      progress.opening_bytes = progress.bytes;
    });
    const std::string path = file_.path;
    spdlog::info("recording room {} to {}", quote(origin_.room), printable(path, path.size()));
    return {};
  }

  Result<> add(const LogEntry& entry) { return composer_.add(entry, origin_.nanos_of(entry.tick)); }

  LogComposer& composer() { return composer_; }

 private:
  Result<> send(std::string_view bytes) {
    CAMRIG_TRY(file_.sink(bytes));
    handle_->with_progress([&](LogProgress& progress) {
      progress.bytes += bytes.size();
      progress.last_tick = composer_.last_tick();
    });
    return {};
  }

  LogFile file_;
  LogOrigin origin_;
  LogHandle* handle_;
  LogComposer composer_;
  bool opened_ = false;
};

LogWriter::LogWriter(CreateFile create_file, std::size_t queue_bytes, Rounds rounds)
    : create_file_(std::move(create_file)),
      most_queued_bytes_(queue_bytes),
      thread_(rounds == Rounds::OwnThread ? std::thread([this] { run(); }) : std::thread()) {}

LogWriter::~LogWriter() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) {
    thread_.join();
  }
}

// The queue only shares the room's own level, so one of any size fits. It still counts for
// something, or a stuck disk would keep every old level in memory.
std::size_t LogWriter::weight_of(const LogEntry& entry) const {
  const std::size_t level = entry.new_level ? bytes_of(entry.new_level->mesh()) : 0;
  return entry.bytes() + std::min(level, most_queued_bytes_ / 8);
}

std::shared_ptr<LogHandle> LogWriter::begin(std::string stem, LogOpening opening,
                                            LogEntries entries) {
  std::size_t bytes = sizeof(Start);
  for (const LogEntries* part : {&opening.lead_in, &entries}) {
    for (const auto& entry : *part) {
      bytes += weight_of(*entry);
    }
  }
  opening_bytes_ += bytes;
  auto log = std::make_shared<LogHandle>(opening.origin.room, opening.gap.has_value());
  enqueue({.log = log,
           .start = std::make_unique<Start>(
               Start{std::move(stem), std::move(opening), std::move(entries)}),
           .bytes = bytes});
  return log;
}

bool LogWriter::add(const std::shared_ptr<LogHandle>& log, std::shared_ptr<const LogEntry> entry) {
  const std::size_t bytes = weight_of(*entry);
  if (queued_bytes_ + bytes > most_queued_bytes_) {
    ++faults_;
    return false;
  }
  queued_bytes_ += bytes;
  enqueue({.log = log, .entry = std::move(entry), .bytes = bytes});
  return true;
}

void LogWriter::end(const std::shared_ptr<LogHandle>& log) {
  enqueue({.log = log});
}

void LogWriter::enqueue(Job job) {
  const std::scoped_lock lock(mutex_);
  if (!job.entry || queued_bytes_ >= kUrgentBytes) {
    urgent_ = true;
    wake_.notify_one();
  }
  queue_.push_back(std::move(job));
}

void LogWriter::run() {
  using Clock = std::chrono::steady_clock;
  block_file_size_signal();
  auto chunks_due = Clock::now() + kChunkPeriod;
  for (bool last_round = false; !last_round;) {
    std::unique_lock lock(mutex_);
    wake_.wait_until(lock, chunks_due, [this] { return urgent_ || stopping_; });
    last_round = stopping_;
    lock.unlock();

    const auto now = Clock::now();
    const bool close_chunks = now >= chunks_due;
    if (close_chunks) {
      chunks_due = now + kChunkPeriod;
    }
    run_round(close_chunks);
  }
}

bool LogWriter::is_round_due() {
  const std::scoped_lock lock(mutex_);
  return urgent_;
}

void LogWriter::run_round(bool close_chunks) {
  std::unique_lock lock(mutex_);
  std::vector<Job> taken = std::exchange(queue_, {});
  urgent_ = false;
  lock.unlock();

  for (Job& queued : taken) {
    const Job job = std::move(queued);
    if (const Result<> written = write(job); !written) {
      ++faults_;
      logs_.erase(job.log);
      job.log->close(written);
    }
    (job.start ? opening_bytes_ : queued_bytes_) -= job.bytes;
  }
  if (close_chunks) {
    faults_ += std::erase_if(logs_, [](const auto& log) {
      const Result<> closed = log.second->composer().close_chunk();
      if (!closed) {
        log.first->close(closed);
      }
      return !closed;
    });
  }
}

Result<> LogWriter::write(const Job& job) {
  if (job.start) {
    Result<LogFile> file = create_file_(job.start->stem);
    CAMRIG_TRY(file);
    const LogOpening& opening = job.start->opening;
    OpenLog& log =
        *(logs_[job.log] = std::make_unique<OpenLog>(std::move(*file), opening.origin, *job.log));
    CAMRIG_TRY(log.open(opening));
    for (const auto& entry : job.start->entries) {
      CAMRIG_TRY(log.add(*entry));
    }
    return {};
  }
  const auto log = logs_.find(job.log);
  if (log == logs_.end()) {
    return {};  // It failed while this job was in the queue.
  }
  if (job.entry) {
    return log->second->add(*job.entry);
  }
  CAMRIG_TRY(log->second->composer().finish());
  logs_.erase(log);
  job.log->close({});
  return {};
}

}  // namespace camrig
