#include "replay/recorder.h"

#include <chrono>
#include <utility>

#include "base/version.h"
#include "replay/log_journal.h"
#include "replay/resume.h"

namespace camrig {

std::uint64_t system_wall_clock() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

Result<std::unique_ptr<Recorder>> Recorder::open(const std::filesystem::path& folder,
                                                 RecordOptions options) {
  const auto opened = LogFolder::open(folder, options.disk_bytes);
  CAMRIG_TRY(opened);
  if (options.disk_bytes) {
    // Room is made a file at a time, so one file must be a small part of it.
    options.rotate_bytes = std::min(options.rotate_bytes, *options.disk_bytes / 4);
  }
  const auto create = [logs = *opened](std::string_view stem) { return logs->create(stem); };
  return std::make_unique<Recorder>(std::make_unique<LogWriter>(create, limits::kLogQueueBytes),
                                    options, latest_opening(logs_in(folder)));
}

Recorder::Recorder(std::unique_ptr<LogWriter> writer, const RecordOptions& options,
                   std::uint64_t latest_opening)
    : options_(options),
      latest_(std::make_unique<LatestLineage>(std::max(latest_opening + 1, options.wall_clock()))),
      budget_(std::make_unique<RecentBudget>()),
      writer_(std::move(writer)) {
  budget_->most_bytes = options.recent_bytes;
}

Recorder::~Recorder() = default;

std::unique_ptr<Journal> Recorder::journal(const std::string& room, const RoomSettings& settings) {
  const mcap::Nanos now = options_.wall_clock();
  const LogOrigin origin{.room = room,
                         .settings = settings,
                         .release = std::string(version()),
                         .build = std::string(build_digest()),
                         .start_unix = now,
                         .lineage = latest_->next(now)};
  return std::make_unique<LogJournal>(origin, options_, *writer_, *budget_, *latest_);
}

std::size_t Recorder::backlog_bytes() const {
  return writer_->backlog_bytes();
}

std::uint64_t Recorder::faults() const {
  return writer_->faults();
}

}  // namespace camrig
