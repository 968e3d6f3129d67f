#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// The MCAP container (https://mcap.dev/spec), as far as a log needs it. Nothing in this folder
// knows what the messages mean.
namespace camrig::mcap {

using ChannelId = std::uint16_t;
using Nanos = std::uint64_t;

inline constexpr Nanos kNanosPerSecond = 1'000'000'000;

// Opens and closes a file.
inline constexpr std::string_view kMagic = "\x89MCAP0\r\n";
inline constexpr std::string_view kZstd = "zstd";

// A record is an opcode, the length of its body in 8 bytes, and the body.
inline constexpr std::size_t kRecordPrefixBytes = 9;
inline constexpr std::size_t kFooterBodyBytes = 20;

enum class Opcode : std::uint8_t {
  Invalid = 0x00,
  Header = 0x01,
  Footer = 0x02,
  Schema = 0x03,
  Channel = 0x04,
  Message = 0x05,
  Chunk = 0x06,
  MessageIndex = 0x07,
  ChunkIndex = 0x08,
  Statistics = 0x0B,
  SummaryOffset = 0x0E,
  DataEnd = 0x0F,
};

// The CRC-32 of whatever gave `crc`, followed by `bytes`.
std::uint32_t extend_crc(std::uint32_t crc, std::string_view bytes);

// Builds a run of fields. Numbers are little-endian.
class FieldWriter {
 public:
  FieldWriter& u8(std::uint8_t value) { return number(value); }
  FieldWriter& u16(std::uint16_t value) { return number(value); }
  FieldWriter& u32(std::uint32_t value) { return number(value); }
  FieldWriter& u64(std::uint64_t value) { return number(value); }
  FieldWriter& raw(std::string_view bytes);
  // A string, array or map: its length in 4 bytes, then its bytes.
  FieldWriter& sized(std::string_view bytes);
  FieldWriter& prefix(Opcode opcode, std::size_t body_bytes);
  FieldWriter& record(Opcode opcode, const FieldWriter& body);

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

 private:
  template <std::unsigned_integral Number>
  FieldWriter& number(Number value) {
    for (std::size_t i = 0; i < sizeof value; ++i) {
      bytes_.push_back(static_cast<char>(value >> (8 * i)));
    }
    return *this;
  }

  std::string bytes_;
};

// Takes fields off the front of some bytes. A field that is not all there reads as zero or empty,
// so a caller reads what it expects and then asks once whether it `overran`.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes = {}) : rest_(bytes) {}

  Opcode opcode() { return Opcode{number<std::uint8_t>()}; }
  std::uint16_t u16() { return number<std::uint16_t>(); }
  std::uint32_t u32() { return number<std::uint32_t>(); }
  std::uint64_t u64() { return number<std::uint64_t>(); }
  std::string_view raw(std::uint64_t count);
  std::string_view sized() { return raw(u32()); }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool overran() const { return overran_; }

 private:
  template <std::unsigned_integral Number>
  Number number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; const char byte : raw(sizeof(Number))) {
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return static_cast<Number>(value);
  }

  std::string_view rest_;
  bool overran_ = false;
};

}  // namespace camrig::mcap
