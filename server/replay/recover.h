#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "replay/log_format.h"
#include "replay/mcap/writer.h"

namespace camrig {

// Intact ticks that have no place in the recovered log.
struct LeftOut {
  std::size_t offset = 0;  // They, and any header that they have, come after this many bytes.
  std::optional<std::string> other_room;  // If they are of another recording. Else they go back.
  std::uint64_t ticks = 0;
  Tick first = 0;
  Tick last = 0;
};

struct Recovered {
  LogOrigin origin;
  std::uint64_t chunks = 0;
  std::uint64_t ticks = 0;
  std::optional<Tick> last_tick;
  // Found between those ticks. What was lost after the last cannot be counted.
  std::uint64_t gaps = 0;
  std::uint64_t lost_ticks = 0;
  std::uint64_t foreign_messages = 0;  // On topics that this release does not know, and left out.
  std::uint64_t joins = 0;             // Where a later file of the same recording carries on.
  std::uint64_t left_out_ticks = 0;
  std::vector<LeftOut> left_out;  // The first few runs of them.
};

// Writes a whole log from every chunk in `log` that passes its CRC, and marks the gaps between
// them. If `log` is several files end to end, it joins those that carry on the first's recording.
Result<Recovered> recover_log(std::string_view log, const mcap::Sink& out);

}  // namespace camrig
