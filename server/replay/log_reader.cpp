#include "replay/log_reader.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/version.h"
#include "camrig/v1/log.pb.h"
#include "replay/log_format.h"
#include "wire/scenery.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

bool parse_logged(std::string_view bytes, google::protobuf::MessageLite& out) {
  return bytes.size() <= limits::kLogTickBytes &&
         out.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

Result<LogOrigin> origin_of(std::string_view bytes) {
  v1::LogHeader header;
  if (!parse_logged(bytes, header) || header.format_version() == 0) {
    return invalid("damaged: its header is malformed");
  }
  if (header.format_version() > kLogFormatVersion) {
    return fail(ErrorCode::FailedPrecondition,
                "written by camrig {} in log format {}, but camrig {} reads only up to format {}",
                printable(header.server_version()), header.format_version(), version(),
                kLogFormatVersion);
  }
  const RoomSettings settings{.tick_rate = header.tick_rate()};
  if (const auto checked = check_settings(settings); !checked) {
    return invalid("damaged: in its header, {}", checked.error().message);
  }
  return LogOrigin{.room = header.room(), .settings = settings, .release = header.server_version()};
}

}  // namespace

Result<LogOrigin> LogReader::read_header() {
  const auto found = next_known();
  CAMRIG_TRY(found);
  const std::optional<mcap::Message>& message = *found;
  if (!message && cut_short()) {
    return invalid("cut short before the end of its header, so it holds nothing");
  }
  if (!message || message->topic != kHeaderChannel.topic) {
    return invalid("not a replay log: it is an MCAP file that does not start with {}",
                   kHeaderChannel.topic);
  }
  auto origin = origin_of(message->data);
  CAMRIG_TRY(origin);
  latest_tick_ = static_cast<Tick>(limits::kClockSeconds) * origin->settings.tick_rate;
  return origin;
}

Result<bool> LogReader::read_tick(v1::LogTick& out) {
  const auto found = next_known();
  CAMRIG_TRY(found);
  const std::optional<mcap::Message>& message = *found;
  if (!message) {
    return false;
  }
  if (message->topic != kTickChannel.topic) {
    return invalid("damaged: it has a second header");
  }
  if (!parse_logged(message->data, out)) {
    return invalid("damaged: a tick is malformed");
  }
  // Tick numbers skip after a stall, so only the message's own count shows that some are lost.
  if (message->sequence != next_sequence_++) {
    return invalid("damaged: ticks are missing or repeated before tick {}", out.tick());
  }
  if (out.tick() < earliest_tick_ || out.tick() > latest_tick_) {
    return invalid("damaged: tick {} is out of order", out.tick());
  }
  earliest_tick_ = out.tick() + 1;
  return true;
}

Result<std::optional<mcap::Message>> LogReader::next_known() {
  while (true) {
    const auto found = messages_.next();
    CAMRIG_TRY(found);
    const std::optional<mcap::Message>& message = *found;
    if (!message || message->topic == kHeaderChannel.topic ||
        message->topic == kTickChannel.topic) {
      return message;
    }
    if (message->topic == kLevelChannel.topic) {
      if (const Result<> added = add_level_part(message->data); !added) {
        return invalid("damaged: in a level, {}", added.error().message);
      }
    }
  }
}

Result<> LogReader::add_level_part(std::string_view bytes) {
  v1::LevelPart part;
  if (!parse_logged(bytes, part) || part.part() != next_part_ || part.part() >= part.parts()) {
    return invalid("part {} is malformed or missing", next_part_);
  }
  const Result<Mesh> mesh = read_mesh(part.mesh(), Frame());
  CAMRIG_TRY(mesh);
  append_mesh(*mesh, next_level_);
  CAMRIG_TRY(check_mesh_size(next_level_.vertices.size(), next_level_.triangles.size()));
  if (++next_part_ < part.parts()) {
    return {};
  }
  next_part_ = 0;
  return Level::build(std::exchange(next_level_, {})).map([this](const auto& level) {
    level_ = level;
  });
}

}  // namespace camrig
