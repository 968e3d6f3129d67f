#include "replay/log_journal.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "replay/resume.h"

namespace camrig {
namespace {

constexpr Seconds kRetrySeconds = 2;
constexpr std::string_view kBacklog = "the disk is not keeping up, and the queue for it is full";

bool is_closed(LogHandle& log) {
  return log.with_progress([](const LogProgress& progress) { return progress.closed; });
}

}  // namespace

LogJournal::LogJournal(const LogOrigin& origin, const RecordOptions& options, LogWriter& writer,
                       RecentBudget& budget, LatestLineage& latest)
    : origin_(origin),
      options_(options),
      writer_(&writer),
      latest_(&latest),
      scribe_(options.with_poses),
      recent_(origin, budget),
      active_(!options.on_request) {}

LogJournal::~LogJournal() {
  end_file();
}

void LogJournal::opened(Seconds spectator_delay) {
  origin_.spectator_delay = spectator_delay;
  recent_.set_origin(origin_);
}

void LogJournal::resumed(const Resumption& resumption) {
  const LogPast& past = *resumption.past;
  origin_.lineage = latest_->carry_on(past.latest);
  origin_.start_unix -= std::min(origin_.start_unix,
                                 static_cast<mcap::Nanos>(resumption.time * mcap::kNanosPerSecond));
  first_tick_ = resumption.first_tick;
  recent_.set_origin(origin_);
  recent_.inherit(past.entries, past.is_whole);
  if (past.entries.empty()) {
    return;
  }
  tick_ = past.entries.back()->tick;
  checkpoint_at_ = 0;
  now_ = resumption.time;
  if (active_ && writer_->can_begin()) {
    begin_file(0);
  }
}

// Those who asked have gone, and the service may be going too.
void LogJournal::closed(const Room& room) {
  asked_.clear();
  awaited_.clear();
  scribe_.note_last(room);
  if (const auto entry = scribe_.finish_tick(room, false); entry && file_) {
    std::ignore = writer_->add(file_->handle, *entry);
  }
}

void LogJournal::stepped(const Room& room) {
  const bool is_first = !std::exchange(tick_, room.tick());
  now_ = room.time_of(room.tick());
  watch_disk();

  const bool stops = std::ranges::any_of(
      asked_, [](const auto& asked) { return asked.first.action == RecordAction::Stop; });
  // A file starts after a checkpoint, or with the room.
  const bool begins_file = is_file_due() && (is_first || !stops);
  const bool with_checkpoint = now_ >= checkpoint_at_ || (begins_file && !is_first);
  if (with_checkpoint) {
    checkpoint_at_ = now_ + kCheckpointSeconds;
  }
  if (const auto entry = scribe_.finish_tick(room, with_checkpoint); !entry) {
    recent_.clear();
    interrupt(entry.error().message);
  } else {
    recent_.add(*entry, scribe_.history());
    if (file_ && !writer_->add(file_->handle, *entry)) {
      interrupt(std::string(kBacklog));
    } else if (begins_file) {
      begin_file(is_first ? kUnlimited : 0);
    }
  }

  if (scribe_.has_left_out_state() && !std::exchange(warned_of_size_, true)) {
    spdlog::warn(
        "room {} is too large for exact checkpoints; in its logs, cameras that are run again from "
        "the middle will start afresh",
        quote(origin_.room));
  }

  for (auto& [request, reply] : std::exchange(asked_, {})) {
    carry_out(request, std::move(reply));
  }
  std::erase_if(awaited_, [&](const Awaited& awaited) {
    const std::optional<Result<RecordingStatus>> outcome = outcome_of(awaited);
    if (outcome) {
      awaited.reply(*outcome);
    }
    return outcome.has_value();
  });
}

void LogJournal::watch_disk() {
  if (!file_) {
    return;
  }
  if (is_closed(*file_->handle)) {
    interrupt(file_->handle->progress().fault);
  } else if (outage_ && !file_->handle->progress().name.empty()) {
    spdlog::warn("room {} is being recorded again; {} ticks from tick {} on are missing",
                 quote(origin_.room), file_->first_tick - first_lost_tick(), first_lost_tick());
    outage_.reset();
  }
}

bool LogJournal::is_file_due() const {
  if (!active_ || !writer_->can_begin()) {
    return false;
  }
  if (!file_) {
    return !outage_ || (now_ >= outage_->retry_at && is_closed(*outage_->broken.handle));
  }
  const auto ticks = static_cast<double>(next_tick() - file_->first_tick);
  // Files that were mostly lead-in would fill the disk with copies of it.
  const auto is_full = [&](const LogProgress& progress) {
    return !progress.name.empty() &&
           progress.bytes >= std::max(options_.rotate_bytes, 2 * progress.opening_bytes);
  };
  return !outage_ && (ticks >= options_.rotate_seconds * origin_.settings.tick_rate ||
                      file_->handle->with_progress(is_full));
}

void LogJournal::begin_file(Seconds back) {
  std::optional<RecentTicks::Excerpt> excerpt = recent_.last(back);
  if (!excerpt) {
    return;
  }
  if (outage_) {
    v1::LogGap gap;
    gap.set_first_tick(first_lost_tick());
    gap.set_ticks(next_tick() - gap.first_tick());
    gap.set_cause(outage_->cause);
    excerpt->opening.gap = gap.SerializeAsString();
  }
  end_file();
  file_ = begin(std::move(*excerpt), "");
}

LogJournal::File LogJournal::begin(RecentTicks::Excerpt excerpt, std::string_view suffix) {
  const Tick first = excerpt.entries.empty() ? next_tick() : excerpt.entries[0]->tick;
  excerpt.opening.origin.first_tick = first;
  std::string stem = log_stem(origin_.room, origin_.nanos_of(first)).append(suffix);
  return {writer_->begin(std::move(stem), std::move(excerpt.opening), std::move(excerpt.entries)),
          first};
}

std::shared_ptr<LogHandle> LogJournal::end_file() {
  const std::optional<File> file = std::exchange(file_, std::nullopt);
  if (!file) {
    return nullptr;
  }
  writer_->end(file->handle);
  return file->handle;
}

// One error is reported for a whole outage, however many tries it takes.
void LogJournal::interrupt(std::string cause) {
  if (!file_) {
    return;
  }
  if (!outage_) {
    if (!is_closed(*file_->handle)) {
      report_outage(origin_.room, cause);  // The writer reports the faults that it meets itself.
    }
    outage_ = {std::move(cause), *file_};
    ++gaps_;
  }
  outage_->retry_at = now_ + kRetrySeconds;
  end_file();
}

Tick LogJournal::first_lost_tick() const {
  const File& broken = outage_.value().broken;  // NOLINT(*-optional-access)
  const std::optional<Tick> last = broken.handle->progress().last_tick;
  return last ? *last + 1 : broken.first_tick;
}

// Commands are logged with the tick that follows them, so a file must not end before that. Later
// requests wait too, to stay in order.
void LogJournal::request(const RecordRequest& request, RecordReply reply) {
  if (request.action == RecordAction::Stop || request.action == RecordAction::Save ||
      !asked_.empty()) {
    asked_.emplace_back(request, std::move(reply));
  } else {
    carry_out(request, std::move(reply));
  }
}

void LogJournal::carry_out(const RecordRequest& request, RecordReply reply) {
  Awaited awaited{request.action, std::move(reply), now_ + limits::kLogReplySeconds};
  if (request.action == RecordAction::Start) {
    active_ = true;
  } else if (request.action == RecordAction::Stop) {
    active_ = false;
    outage_.reset();
    awaited.log = end_file();
  } else if (request.action == RecordAction::Save) {
    awaited.log = save(request.seconds);
  }
  awaited_.push_back(std::move(awaited));
}

Result<std::shared_ptr<LogHandle>> LogJournal::save(Seconds seconds) {
  if (!writer_->can_begin()) {
    return fail(ErrorCode::ResourceExhausted, "{}", kBacklog);
  }
  std::optional<RecentTicks::Excerpt> excerpt = recent_.last(seconds);
  if (!excerpt || excerpt->entries.empty()) {
    return fail(ErrorCode::FailedPrecondition, "the room has no ticks in memory to save yet");
  }
  const File file = begin(std::move(*excerpt), kSavedSuffix);
  writer_->end(file.handle);
  return file.handle;
}

// Nothing, while the disk is still at it.
std::optional<Result<RecordingStatus>> LogJournal::outcome_of(const Awaited& awaited) const {
  if (!awaited.log) {
    return Failure(awaited.log.error());
  }
  const std::shared_ptr<LogHandle> log = *awaited.log || !file_ ? *awaited.log : file_->handle;
  const LogProgress progress = log ? log->progress() : LogProgress();
  const bool is_starting = awaited.action == RecordAction::Start && active_;
  if (is_starting && outage_) {
    return fail(ErrorCode::Unavailable, "{}; the server will keep trying", outage_->cause);
  }
  if (*awaited.log && !progress.fault.empty()) {
    return fail(ErrorCode::Unavailable, "{}", progress.fault);
  }
  if (*awaited.log ? progress.closed : !is_starting || !progress.name.empty()) {
    return RecordingStatus{active_, progress.name, outage_ ? outage_->cause : "", gaps_};
  }
  if (now_ >= awaited.deadline) {
    return fail(ErrorCode::Unavailable, "the disk has not done it within {:g} s; it still may",
                limits::kLogReplySeconds);
  }
  return std::nullopt;
}

}  // namespace camrig
