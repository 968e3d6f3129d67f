#include "replay/mcap/index.h"

#include <algorithm>
#include <optional>

#include "base/limits.h"
#include "replay/mcap/file_bytes.h"

namespace camrig::mcap {
namespace {

ChunkPlace place_in_index(FieldReader fields) {
  ChunkPlace place{.start = fields.u64()};
  fields.u64();  // Its end.
  place.offset = fields.u64();
  fields.u64();  // Its length.
  for (FieldReader indexes(fields.sized()); !indexes.rest().empty(); indexes.u64()) {
    place.channels |= ChunkPlace::bit_of(indexes.u16());
  }
  return place;
}

std::optional<std::vector<ChunkPlace>> read_summary(std::istream& input, std::uint64_t size) {
  constexpr std::size_t kAfterCrcStart = sizeof(std::uint32_t) + kMagic.size();
  constexpr std::size_t kEnding = kRecordPrefixBytes + kFooterBodyBytes + kMagic.size();
  const std::string ending = bytes_at(input, size - std::min(size, kEnding), kEnding);
  FieldReader footer(ending);
  footer.raw(kRecordPrefixBytes);
  const std::uint64_t start = footer.u64();
  footer.u64();  // Where its groups are listed.
  const std::uint32_t crc = footer.u32();
  if (footer.rest() != kMagic || start == 0 || start > size - kEnding ||
      size - start > limits::kLogRecordBytes) {
    return std::nullopt;
  }
  const std::string summary = bytes_at(input, start, size - kAfterCrcStart - start);
  if (extend_crc(0, summary) != crc) {
    return std::nullopt;
  }
  std::vector<ChunkPlace> places;
  for (FieldReader records(summary); !records.rest().empty();) {
    const Opcode opcode = records.opcode();
    const FieldReader body(records.raw(records.u64()));
    if (opcode == Opcode::ChunkIndex) {
      places.push_back(place_in_index(body));
    }
  }
  return places;
}

std::vector<ChunkPlace> walk_records(std::istream& input, std::uint64_t size) {
  std::vector<ChunkPlace> places;
  for (std::uint64_t offset = kMagic.size(); offset < size;) {
    const std::string head = bytes_at(input, offset, kRecordPrefixBytes + sizeof(Nanos));
    FieldReader fields(head);
    const Opcode opcode = fields.opcode();
    const std::uint64_t length = fields.u64();
    if (fields.overran() || opcode == Opcode::Invalid || opcode == Opcode::DataEnd ||
        length > size - offset - kRecordPrefixBytes) {
      break;
    }
    if (opcode == Opcode::Chunk) {
      places.push_back({.offset = offset, .start = fields.u64()});
    } else if (opcode == Opcode::MessageIndex && !places.empty()) {
      places.back().channels |= ChunkPlace::bit_of(fields.u16());
    }
    offset += kRecordPrefixBytes + length;
  }
  return places;
}

}  // namespace

std::vector<ChunkPlace> read_index(std::istream& input) {
  const std::uint64_t size = size_of(input);
  std::optional<std::vector<ChunkPlace>> listed = read_summary(input, size);
  return listed ? std::move(*listed) : walk_records(input, size);
}

}  // namespace camrig::mcap
