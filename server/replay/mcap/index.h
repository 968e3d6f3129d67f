#pragma once

#include <cstdint>
#include <iosfwd>
#include <vector>

#include "replay/mcap/records.h"

namespace camrig::mcap {

struct ChunkPlace {
  std::uint64_t offset = 0;    // In the file.
  Nanos start = 0;             // Of its first message.
  std::uint64_t channels = 0;  // A bit for each id under 64 that has a message in it.

  [[nodiscard]] bool has(ChannelId id) const { return (channels & bit_of(id)) != 0; }
  static std::uint64_t bit_of(ChannelId id) { return id < 64 ? std::uint64_t{1} << id : 0; }
};

// Every chunk, in order, from the file's summary. If there is none, or it is damaged, the records
// are walked instead, as far as they make sense. It moves `input`, which must be able to seek.
std::vector<ChunkPlace> read_index(std::istream& input);

}  // namespace camrig::mcap
