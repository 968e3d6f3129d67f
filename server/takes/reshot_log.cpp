#include "takes/reshot_log.h"

#include <utility>

#include "base/version.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/in_order.h"

namespace camrig {

ReshotLog::ReshotLog(mcap::Sink sink, const LogOrigin& original, Tick first)
    : sink_(std::move(sink)),
      first_(first),
      original_is_this_build_(original.is_this_build()),
      opening_{.origin = original, .lead_in_is_whole = true} {
  opening_.origin.release = version();
  opening_.origin.build = build_digest();
  opening_.origin.first_tick = first;
}

void ReshotLog::recall(const v1::LogTick& tick) {
  if (!composer_) {
    opening_.lead_in.push_back(std::make_shared<const LogEntry>(
        LogEntry{.tick = tick.tick(), .commands = serialize_in_order(tick)}));
  }
}

void ReshotLog::recall(v1::LogCheckpoint checkpoint) {
  if (composer_) {
    return;
  }
  checkpoint.clear_cameras();
  if (!original_is_this_build_) {
    checkpoint.clear_world();
  }
  if (opening_.lead_in.empty()) {
    opening_.lead_in_is_whole = false;
  }
  set_last_checkpoint(checkpoint.tick(), {.head = serialize_in_order(checkpoint)});
}

void ReshotLog::set_last_checkpoint(Tick tick, LogEntry::Checkpoint checkpoint) {
  LogEntries& lead_in = opening_.lead_in;
  // What a checkpoint follows is lost, so the history must start with it.
  if (lead_in.empty() || lead_in.back()->tick != tick) {
    lead_in = {std::make_shared<const LogEntry>(LogEntry{.tick = tick})};
    opening_.lead_in_is_whole = false;
  }
  const auto entry = std::make_shared<LogEntry>(*lead_in.back());
  entry->checkpoint = std::move(checkpoint);
  lead_in.back() = entry;
}

Result<> ReshotLog::begin_tick(const Room& room, Tick tick, bool afresh) {
  if (!composer_ && tick >= first_) {
    checkpoint_at_ = room.time_of(tick) + kCheckpointSeconds;
    return open(room);
  }
  // A reader takes up again, after a gap, where the reshoot did.
  if (afresh) {
    checkpoint_at_ = 0;
  }
  return {};
}

Result<> ReshotLog::open(const Room& room) {
  opening_.origin.resumes = !opening_.lead_in.empty();
  if (opening_.origin.resumes) {
    set_last_checkpoint(room.tick(), scribe_.checkpoint_of(room));
  }
  Result<> opened = composer_.emplace(sink_, write_origin(opening_.origin)).open(opening_);
  opening_.lead_in = {};
  return opened;
}

Result<> ReshotLog::stepped(const Room& room, std::span<const v1::LogGap> gaps,
                            const v1::Frame* poses) {
  const Seconds now = room.time_of(room.tick());
  const bool with_checkpoint = composer_ && poses == nullptr && now >= checkpoint_at_;
  const auto entry = scribe_.finish_tick(room, with_checkpoint);
  CAMRIG_TRY(entry);
  if (!composer_) {
    opening_.lead_in.push_back(*entry);
    return {};
  }
  const mcap::Nanos time = opening_.origin.nanos_of(room.tick());
  // One that comes before the first tick is no part of this log.
  for (const v1::LogGap& gap : composer_->last_tick() ? gaps : gaps.first(0)) {
    CAMRIG_TRY(composer_->add(LogTopic::Gaps, time, gap.SerializeAsString()));
  }
  // A reader must still be told not to run cameras that have yet to recover from one.
  if (poses != nullptr && !composer_->last_tick()) {
    v1::LogGap mark;
    mark.set_first_tick(room.tick());
    mark.set_cause("the log that was filmed again has a gap just before this");
    CAMRIG_TRY(composer_->add(LogTopic::Gaps, time, mark.SerializeAsString()));
  }
  if (poses != nullptr) {
    LogEntry replaced = **entry;
    replaced.frame = poses->SerializeAsString();
    return composer_->add(replaced, time);
  }
  if (with_checkpoint) {
    checkpoint_at_ = now + kCheckpointSeconds;
  }
  return composer_->add(**entry, time);
}

Result<> ReshotLog::finish() {
  return composer_ ? composer_->finish() : invalid("the log has no ticks there");
}

}  // namespace camrig
