#include "replay/log_ending.h"

#include <algorithm>
#include <cmath>
#include <istream>
#include <limits>
#include <sstream>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "replay/log_reader.h"
#include "replay/mcap/file_bytes.h"
#include "replay/recover.h"
#include "replay/rerun.h"
#include "replay/tick_scribe.h"
#include "room/journal.h"
#include "wire/in_order.h"

namespace camrig {
namespace {

// A damaged log is held in memory twice.
constexpr std::uint64_t kMostRecoveredBytes = 2048 * limits::kMiB;
constexpr std::uint64_t kHeaderSearchBytes = limits::kMiB;

using MaybeEnding = Result<std::optional<LogEnding>>;

std::string part_of_log(std::istream& log, std::uint64_t from, std::uint64_t most) {
  const std::uint64_t size = mcap::size_of(log);
  return mcap::bytes_at(log, from, std::min(size - std::min(from, size), most));
}

Result<Recovered> survey_part(std::istream& log, std::uint64_t from, std::uint64_t most) {
  return recover_log(part_of_log(log, from, most),
                     [](std::string_view /*bytes*/) { return Result<>(); });
}

std::vector<Action> mover_repairs(const Room& room) {
  std::vector<Action> repairs;
  for (const auto& [name, mover] : room.targets().movers()) {
    if (const Track* track = room.targets().tracks().find(name); track != nullptr) {
      // The rest is named too, since a teleport alone would end an errand.
      SetTarget put{.name = name, .params = mover.params()};
      put.params.insert_or_assign("position", track->newest().position);
      put.params.insert_or_assign("yaw", std::remainder(to_degrees(track->newest_heading()), 360));
      repairs.emplace_back(std::move(put));
    }
  }
  return repairs;
}

class EndingReader {
 public:
  explicit EndingReader(std::istream& log) : log_(&log), reader_(log) {}

  MaybeEnding read() {
    log_->clear();
    log_->seekg(0);
    const Result<LogOrigin> origin = reader_.read_header();
    CAMRIG_TRY(origin);
    origin_ = *origin;
    history_ = origin_.settings.history;
    const auto chunks = reader_.chunks();
    CAMRIG_TRY(chunks);
    chunks_ = *chunks;

    // A folder may have the logs of thousands of rooms that have closed, so those are not run.
    const Result<bool> closed_empty = ends_closed_and_empty();
    CAMRIG_TRY(closed_empty);
    if (*closed_empty) {
      return LogEnding{.tick = reader_.tick().tick(), .is_closed = true};
    }
    Rerun rerun(origin_, RerunScope::Cameras, std::bind_front(&LogReader::level, &reader_));
    CAMRIG_TRY(go_to_start(rerun));
    CAMRIG_TRY(run_to_end(rerun));
    CAMRIG_TRY(check_nothing_follows());
    const bool has_opening =
        origin_.resumes ? has_checkpoint_ && (has_ticks_ || !reader_.checkpoint().cameras().empty())
                        : !entries_.empty();
    return has_opening ? std::optional(finish(rerun)) : std::nullopt;
  }

 private:
  [[nodiscard]] const mcap::ChunkPlace* last_chunk(
      LogTopic topic, mcap::Nanos by = std::numeric_limits<mcap::Nanos>::max()) const {
    const auto found = std::ranges::find_if(
        chunks_.rbegin(), chunks_.rend(),
        [&](const auto& chunk) { return chunk.has(id_of(topic)) && chunk.start <= by; });
    return found != chunks_.rend() ? &*found : nullptr;
  }

  Result<bool> ends_closed_and_empty() {
    const mcap::ChunkPlace* const last = last_chunk(LogTopic::Ticks);
    has_ticks_ = last != nullptr;
    if (last == nullptr) {
      return false;
    }
    reader_.seek(*last);
    while (true) {
      const Result<LogReader::Found> found = reader_.next();
      CAMRIG_TRY(found);
      if (*found == LogReader::Found::End) {
        return reader_.tick().last() && reader_.tick().empty();
      }
    }
  }

  // Far enough before the last checkpoint to make all the history that the room kept.
  Result<> go_to_start(Rerun& rerun) {
    const mcap::ChunkPlace* start = nullptr;
    if (const mcap::ChunkPlace* const last = last_chunk(LogTopic::Checkpoints); last != nullptr) {
      reader_.seek(*last);
      const Result<LogReader::Found> found = reader_.next();
      CAMRIG_TRY(found);
      if (*found != LogReader::Found::Checkpoint) {
        return invalid("damaged: its index does not lead to a checkpoint");
      }
      history_until_ = reader_.checkpoint().tick();
      const Seconds lag = std::min(limits::kHistorySeconds, reader_.checkpoint().lag());
      const auto back = static_cast<mcap::Nanos>(
          (std::max(history_, lag) + (2 * kCheckpointSeconds)) * mcap::kNanosPerSecond);
      start = last->start >= back ? last_chunk(LogTopic::Checkpoints, last->start - back) : nullptr;
      const std::uint64_t level = reader_.checkpoint().level();
      CAMRIG_TRY(reader_.find_level(level, *last));
      lacks_level_ = level != 0 && !reader_.level(level).value_or(nullptr);
    }
    rerun.restart(start == nullptr);
    reader_.seek(start != nullptr ? *start : chunks_.front());
    return {};
  }

  Result<> run_to_end(Rerun& rerun) {
    while (true) {
      const Result<LogReader::Found> found = reader_.next();
      CAMRIG_TRY(found);
      if (*found == LogReader::Found::End) {
        return rerun.start_cameras(reader_.checkpoint());
      }
      if (*found == LogReader::Found::Gap) {
        rerun.add_gap();
        has_gap_ = true;
      } else if (*found == LogReader::Found::Checkpoint) {
        CAMRIG_TRY(take_checkpoint(rerun));
      } else {
        CAMRIG_TRY(take_tick(rerun, *found == LogReader::Found::LiveTick));
      }
    }
  }

  Result<> take_tick(Rerun& rerun, bool is_live) {
    const v1::LogTick& tick = reader_.tick();
    ending_.is_whole = ending_.is_whole || entries_.empty();
    ending_.is_closed = is_live && tick.last();
    has_ticks_ = has_ticks_ || is_live;
    history_ = tick.history();
    entries_.push_back({.tick = tick.tick(), .commands = serialize_in_order(tick)});
    if (!is_live || (history_until_ && tick.tick() <= *history_until_)) {
      return rerun.add_history(tick);
    }
    CAMRIG_TRY(rerun.start_cameras(reader_.checkpoint()));
    return rerun.add_tick(tick, std::nullopt);
  }

  Result<> take_checkpoint(Rerun& rerun) {
    v1::LogCheckpoint checkpoint = reader_.checkpoint();
    CAMRIG_TRY(rerun.add_checkpoint(checkpoint));
    has_checkpoint_ = true;
    has_gap_ = false;
    checkpoint.clear_cameras();
    if (!origin_.is_this_build() && !checkpoint.world().empty()) {
      checkpoint.set_world(rerun.room().save_world());
    }
    if (entries_.empty() || entries_.back().tick != checkpoint.tick()) {
      v1::LogTick stand_in;
      stand_in.set_tick(checkpoint.tick());
      stand_in.set_history(history_);
      entries_.push_back({.tick = checkpoint.tick(), .commands = serialize_in_order(stand_in)});
    }
    entries_.back().checkpoint = {.head = serialize_in_order(checkpoint), .history = history_};
    return {};
  }

  // Damage to a record's length looks like a cut.
  Result<> check_nothing_follows() {
    if (!reader_.cut_short()) {
      return {};
    }
    const mcap::ChunkPlace* const last = last_chunk(LogTopic::Checkpoints);
    const auto rest = survey_part(*log_, last != nullptr ? last->offset : 0, kMostRecoveredBytes);
    if (rest && rest->last_tick > (entries_.empty() ? 0 : entries_.back().tick)) {
      return invalid("damaged: it seems cut short, but more follows");
    }
    return {};
  }

  LogEnding finish(const Rerun& rerun) {
    const Room& room = rerun.room();
    ending_.tick = entries_.back().tick;
    note_losses(rerun);
    if (is_empty(room)) {
      return std::move(ending_);
    }
    if (!rerun.is_exact()) {
      ending_.repairs = mover_repairs(room);
    }
    LogEntry::Checkpoint last = TickScribe(false).checkpoint_of(room);
    last.history = history_;
    entries_.back().checkpoint = std::move(last);
    for (LogEntry& entry : entries_) {
      ending_.entries.push_back(std::make_shared<const LogEntry>(std::move(entry)));
    }
    return std::move(ending_);
  }

  void note_losses(const Rerun& rerun) {
    std::vector<std::string>& losses = ending_.losses;
    if (has_gap_) {
      losses.emplace_back("some commands after its last checkpoint are lost");
    } else if (!rerun.is_exact()) {
      losses.push_back(fmt::format("{}, so its rigs and movers start afresh from their parameters",
                                   origin_.is_this_build()
                                       ? "the log lacks their exact state"
                                       : fmt::format("another build (camrig {}) wrote the log",
                                                     printable(origin_.release))));
    }
    if (lacks_level_ && !rerun.room().scenery().level()) {
      losses.emplace_back("its level is lost");
    }
    losses.insert(losses.end(), rerun.omissions().begin(), rerun.omissions().end());
  }

  std::istream* log_;
  LogReader reader_;
  LogOrigin origin_;
  std::span<const mcap::ChunkPlace> chunks_;
  std::optional<Tick> history_until_;  // The last checkpoint. No camera is run before it.
  Seconds history_ = 0;                // That the room kept.
  bool has_ticks_ = false;
  bool has_checkpoint_ = false;
  bool has_gap_ = false;  // Since the last checkpoint.
  bool lacks_level_ = false;
  std::vector<LogEntry> entries_;
  LogEnding ending_;
};

}  // namespace

MaybeEnding read_ending(std::istream& log) {
  MaybeEnding ending = EndingReader(log).read();
  if (ending) {
    return ending;
  }
  const std::string damage = ending.error().message;
  if (mcap::size_of(log) > kMostRecoveredBytes) {
    return invalid("{}; it is over {} bytes, so it needs `camrig replay recover`", damage,
                   kMostRecoveredBytes);
  }
  std::stringstream whole;
  CAMRIG_TRY(recover_log(part_of_log(log, 0, kMostRecoveredBytes), [&](std::string_view bytes) {
    whole << bytes;
    return Result<>();
  }));
  ending = EndingReader(whole).read();
  CAMRIG_TRY(ending);
  if (std::optional<LogEnding>& found = *ending) {
    found->losses.insert(found->losses.begin(),
                         fmt::format("only the intact part of the log is used ({})", damage));
  }
  return ending;
}

Result<LogOrigin> find_origin(std::istream& log) {
  Result<LogOrigin> origin = LogReader(log).read_header();
  if (origin) {
    return origin;
  }
  const Result<Recovered> found = survey_part(log, 0, kHeaderSearchBytes);
  return found ? found->origin : origin;
}

}  // namespace camrig
