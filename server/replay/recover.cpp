#include "replay/recover.h"

#include <map>
#include <vector>

#include "camrig/v1/log.pb.h"
#include "replay/log_composer.h"
#include "replay/mcap/chunk.h"
#include "wire/scenery.h"

namespace camrig {
namespace {

constexpr std::size_t kMostRunsLeftOut = 20;

// Calls `visit(message, offset)` until it gives an error or false. The offset is where the chunk
// before the message's ended. Returns the number of chunks.
template <typename Visit>
Result<std::uint64_t> visit_salvage(std::string_view log, const Visit& visit) {
  std::string buffer;
  std::uint64_t chunks = 0;
  const std::size_t size = log.size();
  for (std::size_t offset = 0; const auto chunk = mcap::salvage_chunk(log, buffer);
       ++chunks, offset = size - log.size()) {
    for (mcap::FieldReader records(*chunk); !records.rest().empty();) {
      const mcap::Opcode opcode = records.opcode();
      const std::string_view body = records.raw(records.u64());
      const auto message =
          opcode == mcap::Opcode::Message ? mcap::read_message(body) : std::nullopt;
      const Result<bool> more = message ? visit(*message, offset) : true;
      CAMRIG_TRY(more);
      if (!*more) {
        return chunks;
      }
    }
  }
  return chunks;
}

// The headers of a recording's files differ only in where they start.
std::string recording_of(LogOrigin origin) {
  origin.resumes = false;
  origin.first_tick = 0;
  return write_origin(origin);
}

// Copies the messages that are left, without those that have lost what they belong to.
class Restorer {
 public:
  Restorer(const mcap::Sink& out, std::string header, const LogOrigin& origin)
      : log_(out, std::move(header)), recovered_{.origin = origin} {}

  Result<> take(const mcap::Message& message, std::size_t offset) {
    offset_ = offset;
    const auto topic = static_cast<LogTopic>(message.channel);
    if (topic == LogTopic::Header) {
      take_header(message);
    }
    // Each channel's messages are numbered with no gaps. One that goes back is a stray copy.
    std::uint32_t& expected = next_sequences_[topic];
    if (other_room_ || message.sequence < expected || message.time < time_) {
      if (topic == LogTopic::Ticks && parse_logged(message.data, tick_)) {
        leave_out_tick();
      }
      return {};
    }
    if (joining_ && (topic == LogTopic::History || topic == LogTopic::Gaps)) {
      return {};  // They open a file. What lies between the two is marked when they meet.
    }
    const std::uint32_t lost = message.sequence - std::exchange(expected, message.sequence + 1);
    time_ = message.time;
    switch (topic) {
      case LogTopic::Header:
        return {};
      case LogTopic::Levels:
        return take_level_part(message.data);
      case LogTopic::Ticks:
      case LogTopic::History:
        return take_tick(topic, message, lost);
      case LogTopic::Checkpoints:
        return take_checkpoint(message);
      case LogTopic::Frames:
        frame_ = {message.time, std::string(message.data)};
        return {};
      case LogTopic::Gaps:
        return take_gap(message);
    }
    ++recovered_.foreign_messages;
    return {};
  }

  Result<Recovered> finish() && {
    if (log_.is_empty()) {
      CAMRIG_TRY(log_.open({.origin = recovered_.origin}));
    }
    CAMRIG_TRY(log_.finish());
    return std::move(recovered_);
  }

 private:
  // Each file numbers its messages from 0.
  void take_header(const mcap::Message& message) {
    const Result<LogOrigin> origin = read_origin(message.data);
    const std::string recording = origin ? recording_of(*origin) : "";
    const bool is_own = recording == recording_of(recovered_.origin);
    const bool goes_back = message.sequence < std::exchange(next_header_, message.sequence + 1);
    const bool has_changed = std::exchange(recording_, recording) != recording;
    if (goes_back || has_changed) {
      seam_ = offset_;
      is_leaving_out_ = false;
    }
    other_room_ = is_own ? std::nullopt : std::optional(origin ? origin->room : "");
    // The first headers of a file may be lost, and then its ticks come as strays.
    if (is_own && (goes_back || has_changed || is_leaving_out_)) {
      next_sequences_.clear();
      joining_ = recovered_.ticks > 0;
      has_met_ = false;
    }
  }

  void leave_out_tick() {
    std::vector<LeftOut>& runs = recovered_.left_out;
    ++recovered_.left_out_ticks;
    if (!std::exchange(is_leaving_out_, true) && runs_left_out_++ < kMostRunsLeftOut) {
      runs.push_back({seam_.value_or(offset_), other_room_, 0, tick_.tick(), tick_.tick()});
    }
    if (runs_left_out_ <= kMostRunsLeftOut) {
      ++runs.back().ticks;
      runs.back().first = std::min(runs.back().first, tick_.tick());
      runs.back().last = std::max(runs.back().last, tick_.tick());
    }
  }

  Result<> take_level_part(std::string_view bytes) {
    v1::LevelPart part;
    if (!parse_logged(bytes, part) || part.part() >= part.parts() ||
        !read_mesh(part.mesh(), Frame())) {
      level_parts_.clear();
      return {};
    }
    if (part.part() != level_parts_.size() || part.parts() != parts_in_all_ ||
        part.level() != parts_level_) {
      level_parts_.clear();
    }
    parts_in_all_ = part.parts();
    parts_level_ = part.level();
    if (part.part() == level_parts_.size()) {
      level_parts_.emplace_back(bytes);
    }
    if (level_parts_.size() != part.parts()) {
      return {};
    }
    level_ = part.level();
    for (const std::string& whole : std::exchange(level_parts_, {})) {
      CAMRIG_TRY(log_.add(LogTopic::Levels, time_, whole));
    }
    return {};
  }

  // The ticks before a checkpoint may be lost too, and their gap must come before it.
  Result<> take_checkpoint(const mcap::Message& message) {
    v1::LogCheckpoint checkpoint;
    if (!parse_logged(message.data, checkpoint) ||
        checkpoint.tick() > recovered_.origin.latest_tick()) {
      return {};
    }
    // Those amid a file's opening history have no cameras, and the last is often the file before's.
    if (joining_ && (checkpoint.cameras().empty() || checkpoint.tick() == last_checkpoint_)) {
      has_met_ = checkpoint.tick() + 1 == next_tick_;
      return {};
    }
    if (checkpoint.tick() + 1 < next_tick_.value_or(0)) {
      return {};
    }
    last_checkpoint_ = checkpoint.tick();
    has_met_ = true;
    const bool opens_log = !next_tick_ && recovered_.origin.resumes;
    if (!opens_log && checkpoint.tick() >= next_tick_.value_or(0)) {
      CAMRIG_TRY(mark_gap(next_tick_.value_or(0), checkpoint.tick() + 1));
    }
    next_tick_ = checkpoint.tick() + 1;
    return log_.add(LogTopic::Checkpoints, message.time, message.data);
  }

  Result<> take_tick(LogTopic topic, const mcap::Message& message, std::uint32_t lost) {
    if (!parse_logged(message.data, tick_)) {
      return {};
    }
    if (tick_.tick() < next_tick_.value_or(0) || tick_.tick() > recovered_.origin.latest_tick()) {
      if (topic == LogTopic::Ticks) {
        leave_out_tick();
      }
      return {};
    }
    const Tick first = next_tick_.value_or(tick_.tick() - std::min<Tick>(lost, tick_.tick()));
    const auto lacks_level = [&](const v1::LogCommand& command) {
      return command.set_level().level() != 0 && command.set_level().level() != level_;
    };
    if ((lost > 0 || (joining_ && !has_met_)) && first < tick_.tick()) {
      CAMRIG_TRY(mark_gap(first, tick_.tick()));
    } else if (topic == LogTopic::Ticks && std::ranges::any_of(tick_.commands(), lacks_level)) {
      CAMRIG_TRY(mark_gap(tick_.tick(), tick_.tick()));
    }
    next_tick_ = tick_.tick() + 1;
    if (topic == LogTopic::Ticks) {
      ++recovered_.ticks;
      recovered_.joins += joining_ ? 1 : 0;
      joining_ = has_met_ = is_leaving_out_ = false;
      seam_.reset();
      recovered_.last_tick = tick_.tick();
    }
    if (frame_ && frame_->first == message.time) {
      CAMRIG_TRY(log_.add(LogTopic::Frames, message.time, frame_->second));
    }
    return log_.add(topic, message.time, message.data);
  }

  Result<> take_gap(const mcap::Message& message) {
    v1::LogGap gap;
    return parse_logged(message.data, gap) ? log_.add(LogTopic::Gaps, message.time, message.data)
                                           : Result<>();
  }

  Result<> mark_gap(Tick first, Tick end) {
    v1::LogGap gap;
    gap.set_first_tick(first);
    gap.set_ticks(end - first);
    gap.set_cause(joining_ ? "the files that were joined do not meet" : "the log was damaged here");
    ++recovered_.gaps;
    recovered_.lost_ticks += gap.ticks();
    return log_.add(LogTopic::Gaps, time_, gap.SerializeAsString());
  }

  LogComposer log_;
  Recovered recovered_;
  std::map<LogTopic, std::uint32_t> next_sequences_;
  mcap::Nanos time_ = 0;
  std::optional<Tick> next_tick_;
  std::optional<std::pair<mcap::Nanos, std::string>> frame_;  // It waits for its tick.
  std::vector<std::string> level_parts_;                      // They wait for the last.
  std::uint32_t parts_in_all_ = 0;
  std::uint64_t parts_level_ = 0;
  std::uint64_t level_ = 0;  // The last that was whole.
  v1::LogTick tick_;
  std::optional<Tick> last_checkpoint_;

  std::size_t offset_ = 0;
  std::optional<std::size_t> seam_;  // Where another file began, if no tick has been kept since.
  std::string recording_ = recording_of(recovered_.origin);  // By the last header.
  std::optional<std::string> other_room_;
  std::uint32_t next_header_ = 0;
  bool joining_ = false;  // From a later file's header to the first of its ticks that is kept.
  bool has_met_ = false;  // A checkpoint has shown that the next tick follows on.
  bool is_leaving_out_ = false;
  std::size_t runs_left_out_ = 0;
};

}  // namespace

Result<Recovered> recover_log(std::string_view log, const mcap::Sink& out) {
  std::optional<std::string> header;
  CAMRIG_TRY(
      visit_salvage(log, [&](const mcap::Message& message, std::size_t /*offset*/) -> Result<bool> {
        if (message.channel == id_of(LogTopic::Header)) {
          header = message.data;
        }
        return !header;
      }));
  if (!header) {
    return invalid("nothing can be recovered: it has no intact copy of a replay log's header");
  }
  const Result<LogOrigin> origin = read_origin(*header);
  CAMRIG_TRY(origin);

  Restorer restorer(out, *header, *origin);
  const Result<std::uint64_t> chunks =
      visit_salvage(log, [&](const mcap::Message& message, std::size_t offset) {
        return restorer.take(message, offset).map([] { return true; });
      });
  CAMRIG_TRY(chunks);
  return std::move(restorer).finish().map([&](Recovered recovered) {
    recovered.chunks = *chunks;
    return recovered;
  });
}

}  // namespace camrig
