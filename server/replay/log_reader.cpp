#include "replay/log_reader.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/text.h"
#include "wire/scenery.h"
#include "world/mesh_parts.h"

namespace camrig {

Result<std::unique_ptr<std::istream>> open_log_file(const std::filesystem::path& path) {
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    return invalid("{} is a folder; name the .mcap files in it", quote(path.string()));
  }
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) {
    const std::string cause = std::generic_category().message(errno);
    return fail(ErrorCode::NotFound, "cannot open {}: {}", quote(path.string()), cause);
  }
  return file;
}

Result<LogOrigin> LogReader::read_header() {
  const auto found = next_message();
  CAMRIG_TRY(found);
  const auto& first = *found;
  if (!first && cut_short()) {
    return invalid("cut short before the end of its header, so it holds nothing");
  }
  if (!first || first->first != LogTopic::Header) {
    return invalid("not a replay log: it is an MCAP file that does not start with {}",
                   kLogTopicNames[0]);
  }
  Result<LogOrigin> origin = read_origin(first->second.data);
  CAMRIG_TRY(origin);
  latest_tick_ = origin->latest_tick();
  return origin;
}

Result<std::optional<std::pair<LogTopic, mcap::Message>>> LogReader::next_message() {
  while (true) {
    const auto found = messages_.next();
    CAMRIG_TRY(found);
    const std::optional<mcap::Message>& message = *found;
    if (!message) {
      return std::nullopt;
    }
    const auto* const name = std::ranges::find(kLogTopicNames, message->topic);
    if (name != kLogTopicNames.end()) {
      return std::pair(static_cast<LogTopic>(name - kLogTopicNames.begin() + 1), *message);
    }
  }
}

Result<LogReader::Found> LogReader::next() {
  while (true) {
    const auto found = next_message();
    CAMRIG_TRY(found);
    const auto& known = *found;
    if (!known) {
      return Found::End;
    }
    const auto& [topic, message] = *known;
    switch (topic) {
      case LogTopic::Header:
        break;
      case LogTopic::Levels:
        if (const Result<> taken = take_level_part(message.data); !taken) {
          return invalid("damaged: in a level, {}", taken.error().message);
        }
        break;
      case LogTopic::Frames:
        next_frame_ = message.data;
        next_frame_time_ = message.time;
        break;
      case LogTopic::Ticks:
      case LogTopic::History:
        CAMRIG_TRY(take_tick(topic, message));
        return topic == LogTopic::Ticks ? Found::LiveTick : Found::History;
      case LogTopic::Checkpoints:
        if (!parse_logged(message.data, checkpoint_) || checkpoint_.tick() > latest_tick_ ||
            checkpoint_.tick() + 1 < earliest_tick_) {
          return invalid("damaged: a checkpoint is malformed or out of order");
        }
        earliest_tick_ = checkpoint_.tick() + 1;
        return Found::Checkpoint;
      case LogTopic::Gaps:
        if (!parse_logged(message.data, gap_)) {
          return invalid("damaged: the mark of a gap is malformed");
        }
        return Found::Gap;
    }
  }
}

Result<> LogReader::take_tick(LogTopic topic, const mcap::Message& message) {
  if (!parse_logged(message.data, tick_)) {
    return invalid("damaged: a tick is malformed");
  }
  // Tick numbers skip after a stall, so only the message's own count shows that some are lost.
  std::uint32_t& expected =
      next_sequences_.try_emplace(topic, has_sought_ ? message.sequence : 0).first->second;
  if (message.sequence != expected++) {
    return invalid("damaged: ticks are missing or repeated before tick {}", tick_.tick());
  }
  if (tick_.tick() < earliest_tick_ || tick_.tick() > latest_tick_) {
    return invalid("damaged: tick {} is out of order", tick_.tick());
  }
  earliest_tick_ = tick_.tick() + 1;
  has_frame_ = std::exchange(next_frame_time_, std::nullopt) == message.time;
  frame_.swap(next_frame_);
  return {};
}

std::optional<std::string_view> LogReader::frame() const {
  return has_frame_ ? std::optional<std::string_view>(frame_) : std::nullopt;
}

Result<> LogReader::take_level_part(std::string_view bytes) {
  v1::LevelPart part;
  if (!parse_logged(bytes, part) || part.part() >= part.parts()) {
    return invalid("part {} is malformed", next_part_);
  }
  if (part.part() != next_part_) {
    const bool began_before_seek = has_sought_ && next_part_ == 0;
    return began_before_seek ? Result<>() : invalid("part {} is missing", next_part_);
  }
  if (next_part_ == 0) {
    mesh_ = {};
  }
  const Result<Mesh> mesh = read_mesh(part.mesh(), Frame());
  CAMRIG_TRY(mesh);
  append_mesh(*mesh, mesh_);
  next_part_ = (next_part_ + 1) % part.parts();
  mesh_id_ = next_part_ == 0 ? part.level() : 0;
  return check_mesh_size(mesh_.vertices.size(), mesh_.triangles.size());
}

Result<std::shared_ptr<const Level>> LogReader::level(std::uint64_t id) {
  if (id != 0 && id == mesh_id_ && id != level_id_) {
    mesh_id_ = 0;
    const auto built = Level::build(std::exchange(mesh_, {}));
    if (!built) {
      return built.error().limit == "memory"
                 ? Failure(built.error())
                 : invalid("damaged: in a level, {}", built.error().message);
    }
    level_ = *built;
    level_id_ = id;
  }
  return id == level_id_ ? level_ : nullptr;
}

Result<std::span<const mcap::ChunkPlace>> LogReader::chunks() {
  if (!chunks_) {
    input_->clear();
    if (input_->tellg() < 0) {
      return invalid("this needs a file, and not a pipe");
    }
    chunks_ = mcap::read_index(*input_);
  }
  if (chunks_->empty()) {
    return invalid("damaged: it has no chunks");
  }
  return *chunks_;
}

// Each part of a level starts a chunk.
Result<> LogReader::find_level(std::uint64_t id, const mcap::ChunkPlace& before) {
  const auto all = chunks();
  CAMRIG_TRY(all);
  const auto is_missing = [&] { return id != mesh_id_ && id != level_id_; };
  v1::LevelPart part;
  for (auto chunk = all->rbegin(); id != 0 && chunk != all->rend() && is_missing(); ++chunk) {
    if (chunk->offset > before.offset || !chunk->has(id_of(LogTopic::Levels))) {
      continue;
    }
    seek(*chunk);
    const auto first = next_message();
    CAMRIG_TRY(first);
    const auto& known = *first;
    if (known && parse_logged(known->second.data, part) && part.level() == id && part.part() == 0) {
      seek(*chunk);
      CAMRIG_TRY(next());
    }
  }
  return level(id).map([](const auto& /*level*/) {});
}

void LogReader::seek(const mcap::ChunkPlace& chunk) {
  messages_.seek(chunk.offset);
  has_sought_ = true;
  next_sequences_.clear();
  earliest_tick_ = 0;
  next_frame_time_.reset();
  next_part_ = 0;
}

}  // namespace camrig
