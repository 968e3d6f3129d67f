#include "replay/mcap/records.h"

#include <zlib.h>

namespace camrig::mcap {

std::uint32_t extend_crc(std::uint32_t crc, std::string_view bytes) {
  if (bytes.empty()) {
    return crc;  // zlib starts again when it is given a null pointer.
  }
  return static_cast<std::uint32_t>(
      crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

FieldWriter& FieldWriter::raw(std::string_view bytes) {
  bytes_ += bytes;
  return *this;
}

FieldWriter& FieldWriter::sized(std::string_view bytes) {
  return u32(static_cast<std::uint32_t>(bytes.size())).raw(bytes);
}

FieldWriter& FieldWriter::prefix(Opcode opcode, std::size_t body_bytes) {
  return u8(static_cast<std::uint8_t>(opcode)).u64(body_bytes);
}

FieldWriter& FieldWriter::record(Opcode opcode, const FieldWriter& body) {
  return prefix(opcode, body.size()).raw(body.bytes());
}

std::string_view FieldReader::raw(std::uint64_t count) {
  if (count > rest_.size()) {
    overran_ = true;
    rest_ = {};
    return {};
  }
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

}  // namespace camrig::mcap
