#include "replay/log_writer.h"

#include <chrono>
#include <csignal>
#include <iterator>

#include <spdlog/spdlog.h>

#include "base/limits.h"
#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "replay/log_format.h"
#include "wire/scenery.h"
#include "world/level.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

// Leaves time for the write itself within the one second that a killed server may lose.
constexpr std::chrono::milliseconds kChunkPeriod{750};

// Below this the thread sleeps until chunks are due, so that an ordinary tick wakes nobody.
constexpr std::size_t kUrgentBytes = limits::kMiB;

// Passing `ulimit -f` then fails the write, where it would have killed the server.
void block_file_size_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Result<> write_level(const Level& level, mcap::Nanos time, mcap::Writer& log) {
  v1::LevelPart message;
  for (std::uint32_t part = 0; part < part_count(level.mesh()); ++part) {
    CAMRIG_TRY(write_level_part(&level, part, Frame(), message));
    CAMRIG_TRY(log.add_message(kLevelChannel.id, time, message.SerializeAsString()));
  }
  return {};
}

}  // namespace

void Recording::abandon(std::string_view cause) {
  if (!abandoned_.exchange(true)) {
    spdlog::error("room {} is no longer being recorded: {}", quote(room_), cause);
  }
}

LogWriter::LogWriter(CreateFile create_file, std::size_t queue_bytes)
    : create_file_(std::move(create_file)),
      most_queued_bytes_(queue_bytes),
      thread_([this] { run(); }) {}

LogWriter::~LogWriter() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

std::shared_ptr<Recording> LogWriter::begin(std::string room, mcap::Nanos time,
                                            std::string header) {
  auto recording = std::make_shared<Recording>(std::move(room));
  enqueue(
      {.recording = recording, .step = Step::Begin, .time = time, .message = std::move(header)});
  return recording;
}

void LogWriter::add_tick(const std::shared_ptr<Recording>& recording, mcap::Nanos time,
                         std::string tick) {
  enqueue({.recording = recording, .step = Step::Add, .time = time, .message = std::move(tick)});
}

void LogWriter::add_level(const std::shared_ptr<Recording>& recording, mcap::Nanos time,
                          std::shared_ptr<const Level> level) {
  // The queue only shares the room's own copy, so a level of any size fits. It still counts for
  // something, or a stuck disk would keep every old level in memory.
  const std::size_t bytes = std::min(bytes_of(level->mesh()), most_queued_bytes_ / 8);
  enqueue({.recording = recording,
           .step = Step::Add,
           .time = time,
           .level = std::move(level),
           .level_bytes = bytes});
}

void LogWriter::end(const std::shared_ptr<Recording>& recording) {
  enqueue({.recording = recording, .step = Step::End});
}

void LogWriter::enqueue(Entry entry) {
  if (entry.recording->abandoned()) {
    return;
  }
  // An end always gets in: there is at most one for each beginning that did.
  if (entry.step != Step::End && queued_bytes_ + entry.bytes() > most_queued_bytes_) {
    entry.recording->abandon("the disk is not keeping up, and the queue for it is full");
    return;
  }
  const std::size_t queued = queued_bytes_ += entry.bytes();
  const std::scoped_lock lock(mutex_);
  if (entry.step != Step::Add || queued >= kUrgentBytes) {
    urgent_ = true;
    wake_.notify_one();
  }
  queue_.push_back(std::move(entry));
}

void LogWriter::run() {
  using Clock = std::chrono::steady_clock;
  block_file_size_signal();
  auto chunks_due = Clock::now() + kChunkPeriod;
  for (bool last_round = false; !last_round;) {
    std::unique_lock lock(mutex_);
    wake_.wait_until(lock, chunks_due, [this] { return urgent_ || stopping_; });
    std::vector<Entry> taken = std::exchange(queue_, {});
    urgent_ = false;
    last_round = stopping_;
    lock.unlock();

    const auto taken_at = Clock::now();
    for (Entry& queued : taken) {
      const Entry entry = std::move(queued);
      if (const auto written = write(entry); !written) {
        entry.recording->abandon(written.error().message);
        files_.erase(entry.recording);
      }
      queued_bytes_ -= entry.bytes();
    }
    if (last_round || taken_at >= chunks_due) {
      close_chunks();
      chunks_due = taken_at + kChunkPeriod;
    }
  }
}

Result<> LogWriter::write(const Entry& entry) {
  if (entry.step == Step::Begin) {
    return open_file(entry);
  }
  const auto file = files_.find(entry.recording);
  if (file == files_.end()) {
    return {};  // It failed while this entry was in the queue.
  }
  if (entry.level) {
    return write_level(*entry.level, entry.time, file->second);
  }
  if (entry.step == Step::Add) {
    return file->second.add_message(kTickChannel.id, entry.time, entry.message);
  }
  return files_.extract(file).mapped().finish();
}

Result<> LogWriter::open_file(const Entry& entry) {
  const std::string& room = entry.recording->room();
  auto file = create_file_(log_stem(room, entry.time));
  CAMRIG_TRY(file);
  mcap::Writer log = start_log(std::move(file->sink));
  CAMRIG_TRY(log.add_message(kHeaderChannel.id, entry.time, entry.message));
  CAMRIG_TRY(log.close_chunk());
  files_.emplace(entry.recording, std::move(log));
  const std::string path = file->path.string();
  spdlog::info("recording room {} to {}", quote(room), printable(path, path.size()));
  return {};
}

void LogWriter::close_chunks() {
  for (auto file = files_.begin(); file != files_.end();) {
    auto& [recording, log] = *file;
    // With no other owner, it was abandoned and nothing of it is left in the queue.
    const bool forgotten = recording.use_count() == 1;
    const auto closed = log.close_chunk();
    if (!closed) {
      recording->abandon(closed.error().message);
    }
    file = closed && !forgotten ? std::next(file) : files_.erase(file);
  }
}

}  // namespace camrig
