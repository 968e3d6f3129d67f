#include "replay/mcap/chunk.h"

#include <zstd.h>

#include "base/limits.h"
#include "base/text.h"

namespace camrig::mcap {

Chunk read_chunk(FieldReader& fields) {
  return {.start = fields.u64(),
          .end = fields.u64(),
          .size = fields.u64(),
          .crc = fields.u32(),
          .compression = fields.sized(),
          .packed = fields.raw(fields.u64())};
}

Result<std::string_view> unpack(const Chunk& chunk, std::string& buffer) {
  if (chunk.size > limits::kLogRecordBytes) {
    return invalid("a chunk claims {} bytes, and the limit is {}", chunk.size,
                   limits::kLogRecordBytes);
  }
  std::string_view records = chunk.packed;
  if (chunk.compression == kZstd) {
    buffer.resize(std::max(buffer.size(), chunk.size));
    const std::size_t size =
        ZSTD_decompress(buffer.data(), chunk.size, records.data(), records.size());
    if (ZSTD_isError(size) != 0) {
      return invalid("a chunk does not unpack: {}", ZSTD_getErrorName(size));
    }
    records = std::string_view(buffer).substr(0, size);
  } else if (!chunk.compression.empty()) {
    return invalid("a chunk's compression is {}, not zstd", quote(chunk.compression));
  }
  if (records.size() != chunk.size || !crc_agrees(chunk.crc, extend_crc(0, records))) {
    return invalid("a chunk does not match its size and CRC");
  }
  return records;
}

std::optional<Message> read_message(std::string_view body) {
  FieldReader fields(body);
  Message message{.channel = fields.u16(), .sequence = fields.u32(), .time = fields.u64()};
  fields.u64();  // When it was published.
  message.data = fields.rest();
  return fields.overran() ? std::nullopt : std::optional(message);
}

// A chunk is known by the name of its compression, which follows its times, size and CRC.
std::optional<std::string_view> salvage_chunk(std::string_view& bytes, std::string& buffer) {
  const std::string mark = FieldWriter().sized(kZstd).bytes();
  constexpr std::size_t kBeforeMark = (3 * sizeof(std::uint64_t)) + sizeof(std::uint32_t);
  for (std::size_t at = bytes.find(mark, kBeforeMark); at != std::string_view::npos;
       at = bytes.find(mark, at + 1)) {
    FieldReader fields(bytes.substr(at - kBeforeMark));
    const Chunk chunk = read_chunk(fields);
    // Zeros are a common kind of damage, so they do not excuse the CRC here.
    if (fields.overran() || chunk.crc == 0) {
      continue;
    }
    if (const Result<std::string_view> records = unpack(chunk, buffer)) {
      bytes = fields.rest();
      return *records;
    }
  }
  return std::nullopt;
}

}  // namespace camrig::mcap
