#include "replay/log_player.h"

#include <algorithm>
#include <istream>
#include <ranges>
#include <utility>

#include "base/limits.h"

namespace camrig {
namespace {

// Rigs and stages read a little behind their playhead.
constexpr Seconds kBehindPlayhead = 2;

// Marks in a row come only from damage to the marks themselves.
constexpr std::size_t kMostGapsInARow = 64;

}  // namespace

LogPlayer::LogPlayer(std::unique_ptr<std::istream> log) : log_(std::move(log)), reader_(*log_) {}

LogPlayer::~LogPlayer() = default;

Result<std::unique_ptr<LogPlayer>> LogPlayer::open(std::unique_ptr<std::istream> log,
                                                   RerunScope scope) {
  std::unique_ptr<LogPlayer> player(new LogPlayer(std::move(log)));
  const Result<LogOrigin> origin = player->reader_.read_header();
  CAMRIG_TRY(origin);
  player->origin_ = *origin;
  player->rerun_ =
      std::make_unique<Rerun>(*origin, scope, std::bind_front(&LogReader::level, &player->reader_));
  return player;
}

Result<bool> LogPlayer::advance() {
  return run_to(0);
}

Result<bool> LogPlayer::run_to(Tick tick) {
  position_.reset();
  while (true) {
    const Result<bool> ran = run_tick();
    CAMRIG_TRY(ran);
    std::optional<Divergence> divergence = rerun_->take_divergence();
    const bool may_lack_history = depth_ != Depth::Whole;
    if (divergence && may_lack_history && *ran) {
      tick = std::max(tick, room().tick());
      CAMRIG_TRY(rewind(tick, depth_ == Depth::Playheads ? Depth::Room : Depth::Whole));
      continue;
    }
    if (divergence && !may_lack_history && divergence->conclusive && !divergence_) {
      divergence_ = std::move(divergence);
    }
    if (!*ran || room().tick() >= tick) {
      position_ = *ran ? std::optional(room().tick()) : std::nullopt;
      return *ran;
    }
  }
}

Result<bool> LogPlayer::run_tick() {
  gaps_.clear();
  while (true) {
    const Result<LogReader::Found> found = reader_.next();
    CAMRIG_TRY(found);
    if (*found == LogReader::Found::End) {
      return false;
    }
    if (*found == LogReader::Found::LiveTick) {
      CAMRIG_TRY(rerun_->start_cameras(reader_.checkpoint()));
      CAMRIG_TRY(rerun_->add_tick(reader_.tick(), reader_.frame()));
      return true;
    }
    CAMRIG_TRY(take(*found));
  }
}

// A tick is taken for its history alone.
Result<> LogPlayer::take(LogReader::Found found) {
  if (found == LogReader::Found::Checkpoint) {
    return rerun_->add_checkpoint(reader_.checkpoint());
  }
  if (found != LogReader::Found::Gap) {
    return rerun_->add_history(reader_.tick());
  }
  rerun_->add_gap();
  if (gaps_.size() < kMostGapsInARow) {
    gaps_.push_back(reader_.gap());
  }
  return {};
}

Result<std::optional<LogSpan>> LogPlayer::span() {
  if (chunks_.empty()) {
    position_.reset();
    const auto chunks = reader_.chunks();
    CAMRIG_TRY(chunks);
    chunks_ = *chunks;
    const auto first = edge_tick(false);
    const auto last = first ? edge_tick(true) : first;
    if (!last) {
      chunks_ = {};
      return Failure(last.error());
    }
    if (const auto &from = *first, to = *last; from && to && *from <= *to) {
      span_ = {*from, *to};
    }
  }
  return span_;
}

// The last chunk of a log that was cut may have no index to say what it holds.
Result<std::optional<Tick>> LogPlayer::edge_tick(bool last) {
  const mcap::ChunkPlace* start = nullptr;
  for (const mcap::ChunkPlace& chunk : chunks_) {
    start = chunk.has(id_of(LogTopic::Ticks)) && (last || start == nullptr) ? &chunk : start;
  }
  reader_.seek(start != nullptr ? *start : chunks_.back());
  std::optional<Tick> edge;
  while (last || !edge) {
    const Result<LogReader::Found> found = reader_.next();
    CAMRIG_TRY(found);
    if (*found == LogReader::Found::End) {
      break;
    }
    edge = *found == LogReader::Found::LiveTick ? reader_.tick().tick() : edge;
  }
  return edge;
}

const mcap::ChunkPlace* LogPlayer::checkpoint_before(mcap::Nanos time) const {
  const auto end = std::ranges::partition_point(
      chunks_, [&](const mcap::ChunkPlace& chunk) { return chunk.start < time; });
  const auto found =
      std::find_if(std::reverse_iterator(end), chunks_.rend(),
                   [](const auto& chunk) { return chunk.has(id_of(LogTopic::Checkpoints)); });
  return found != chunks_.rend() ? &*found : nullptr;
}

void LogPlayer::keep_history(Seconds seconds) {
  if (seconds > wanted_history_) {
    position_.reset();
  }
  wanted_history_ = seconds;
  rerun_->keep_history(seconds + kBehindPlayhead);
}

Result<> LogPlayer::rewind(Tick tick) {
  return rewind(tick, Depth::Playheads);
}

Result<> LogPlayer::rewind(Tick tick, Depth depth) {
  CAMRIG_TRY(span());
  position_.reset();
  const mcap::ChunkPlace* const start =
      span_ ? checkpoint_before(origin_.nanos_of(std::clamp(tick, span_->first, span_->last)))
            : nullptr;
  if (start == nullptr) {
    depth_ = Depth::Whole;
    rerun_->restart(true);
    reader_.seek(chunks_.front());
    return {};
  }
  reader_.seek(*start);
  const Result<LogReader::Found> first = reader_.next();
  CAMRIG_TRY(first);
  const Tick start_tick = reader_.checkpoint().tick();
  if (*first != LogReader::Found::Checkpoint || origin_.nanos_of(start_tick) != start->start) {
    return invalid("damaged: its index does not lead to a checkpoint");
  }
  const Seconds room_history = origin_.settings.history + kCheckpointSeconds;
  const Seconds needed =
      std::max({0.0, std::min(limits::kHistorySeconds, reader_.checkpoint().lag()), wanted_history_,
                depth == Depth::Room ? room_history : 0});
  const auto back = static_cast<mcap::Nanos>((needed + kBehindPlayhead) * mcap::kNanosPerSecond);
  const mcap::ChunkPlace* const earlier =
      depth == Depth::Whole ? nullptr
                            : checkpoint_before(start->start - std::min(back, start->start));
  CAMRIG_TRY(reader_.find_level(reader_.checkpoint().level(), *start));

  depth_ = earlier != nullptr ? depth : Depth::Whole;
  rerun_->restart(earlier == nullptr);
  reader_.seek(earlier != nullptr ? *earlier : chunks_.front());
  for (bool arrived = false; !arrived;) {
    const Result<LogReader::Found> found = reader_.next();
    CAMRIG_TRY(found);
    if (*found == LogReader::Found::End) {
      return invalid("damaged: its index leads to a checkpoint that is out of order");
    }
    CAMRIG_TRY(take(*found));
    arrived = *found == LogReader::Found::Checkpoint && reader_.checkpoint().tick() >= start_tick;
  }
  return rerun_->start_cameras(reader_.checkpoint());
}

Result<bool> LogPlayer::seek(Tick tick) {
  CAMRIG_TRY(span());
  if (!span_) {
    return false;
  }
  tick = std::clamp(tick, span_->first, span_->last);
  const Tick near = static_cast<Tick>(kCheckpointSeconds) * origin_.settings.tick_rate;
  if (position_ == tick) {
    return true;
  }
  if (!position_ || tick < *position_ || tick - *position_ > near) {
    CAMRIG_TRY(rewind(tick));
  }
  return run_to(tick);
}

Result<const v1::Frame*> LogPlayer::recorded_poses() {
  const std::optional<std::string_view> frame = reader_.frame();
  if (frame && !parse_logged(*frame, poses_)) {
    return invalid("damaged: the poses of tick {} are malformed", logged().tick());
  }
  return frame ? &poses_ : nullptr;
}

}  // namespace camrig
