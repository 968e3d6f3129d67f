#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/records.h"
#include "room/room.h"

namespace google::protobuf {
class MessageLite;
}

// How the messages of log.proto sit in an MCAP file. docs/log-format.md has the rules.
namespace camrig {

// Rises only when an older release would misread a log. Readers skip topics, records and fields
// that they do not know, so adding those does not change it.
inline constexpr std::uint32_t kLogFormatVersion = 1;

inline constexpr Seconds kCheckpointSeconds = 5;

// Each is its channel's id, which never changes: a damaged log may have lost the topics' names.
// NOLINTNEXTLINE(performance-enum-size): any channel id may be cast to it.
enum class LogTopic : mcap::ChannelId {
  Header = 1,
  Ticks,
  Levels,
  Frames,
  Checkpoints,
  History,
  Gaps
};

inline constexpr std::array<std::string_view, 7> kLogTopicNames{
    "/camrig/header",      "/camrig/ticks",   "/camrig/levels", "/camrig/frames",
    "/camrig/checkpoints", "/camrig/history", "/camrig/gaps"};

constexpr mcap::ChannelId id_of(LogTopic topic) {
  return static_cast<mcap::ChannelId>(topic);
}

// `LogHeader.build` for this program. The build writes it.
std::string_view build_digest();

// `LogHeader` explains these.
struct LogLineage {
  std::uint64_t series = 0;
  std::uint64_t opening = 0;
};

// What a log's header says.
struct LogOrigin {
  std::string room;
  RoomSettings settings;
  std::string release;
  std::string build;
  mcap::Nanos start_unix = 0;  // The wall clock at room time 0.
  bool resumes = false;        // The room had run before the log's first tick.
  Tick first_tick = 0;
  LogLineage lineage;
  Seconds spectator_delay = 0;

  [[nodiscard]] bool is_this_build() const { return build == build_digest(); }
  // On the wall clock.
  [[nodiscard]] mcap::Nanos nanos_of(Tick tick) const;
  // Any later one is damage.
  [[nodiscard]] Tick latest_tick() const;
};

std::string write_origin(const LogOrigin& origin);
Result<LogOrigin> read_origin(std::string_view header);

// False if the message is malformed or over the limit.
bool parse_logged(std::string_view bytes, google::protobuf::MessageLite& out);

}  // namespace camrig
