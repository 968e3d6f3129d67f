#pragma once

#include <cstdint>
#include <string_view>

#include "replay/mcap/writer.h"

// How the messages of log.proto sit in an MCAP file.
namespace camrig {

// Rises only when an older release would misread a log. Readers skip topics, records and fields
// that they do not know, so adding those does not change it.
inline constexpr std::uint32_t kLogFormatVersion = 1;

struct LogChannel {
  mcap::ChannelId id;
  std::string_view topic;
};

inline constexpr LogChannel kHeaderChannel{.id = 1, .topic = "/camrig/header"};
inline constexpr LogChannel kTickChannel{.id = 2, .topic = "/camrig/ticks"};
inline constexpr LogChannel kLevelChannel{.id = 3, .topic = "/camrig/levels"};

// A writer that has every channel, with their schemas, and no messages yet.
mcap::Writer start_log(mcap::Sink sink);

}  // namespace camrig
