#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/records.h"

// The records that hold messages, once they are in memory.
namespace camrig::mcap {

// The body of a chunk record.
struct Chunk {
  Nanos start = 0;  // Of its first message and its last.
  Nanos end = 0;
  std::uint64_t size = 0;  // Of the records, and `crc` likewise, before compression.
  std::uint32_t crc = 0;
  std::string_view compression;
  std::string_view packed;
};

Chunk read_chunk(FieldReader& fields);

// A stated CRC of 0 means that the writer did not work one out.
constexpr bool crc_agrees(std::uint32_t stated, std::uint32_t actual) {
  return stated == 0 || stated == actual;
}

// The chunk's records, if they pass their CRC. They may lie in `buffer`.
Result<std::string_view> unpack(const Chunk& chunk, std::string& buffer);

struct Message {
  ChannelId channel = 0;
  std::uint32_t sequence = 0;
  Nanos time = 0;
  std::string_view data;
  std::string_view topic;  // Only a `Reader` knows it.
};

std::optional<Message> read_message(std::string_view body);

// Finds the next chunk in `bytes` that unpacks, whatever surrounds it, and drops all up to its end.
// Returns its records, as `unpack` does.
std::optional<std::string_view> salvage_chunk(std::string_view& bytes, std::string& buffer);

}  // namespace camrig::mcap
