#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/records.h"

namespace camrig::mcap {

// The outermost records of an MCAP file, front to back, one in memory at a time. It checks the
// magic at both ends and the CRCs of the data and the summary, and tells a cut from damage.
class RecordStream {
 public:
  explicit RecordStream(std::istream& input) : input_(&input) {}

  // Moves to the next record of the data section. False at the end of the file, or at a cut.
  Result<bool> advance();
  // The next record is the one at `offset`. What follows the data is then no longer read.
  void seek(std::uint64_t offset);

  [[nodiscard]] Opcode opcode() const { return opcode_; }
  [[nodiscard]] std::string_view body() const { return body_; }

  // Whether the file ended before its closing magic.
  [[nodiscard]] bool cut_short() const { return stage_ == Stage::Cut; }

  // An error that points at the current record.
  [[nodiscard]] Failure damaged(std::string_view cause) const;

 private:
  enum class Stage : std::uint8_t { Start, Data, Summary, Whole, Cut };

  Result<> read_opening();
  Result<> read_record();
  Result<> accept_cut();
  Result<> end_data();
  Result<> end_file();
  bool read_bytes(std::uint64_t count, std::string& out);
  void extend_section_crc(std::string_view body);

  std::istream* input_;
  Stage stage_ = Stage::Start;
  bool has_sought_ = false;
  std::uint64_t offset_ = 0;
  std::string last_bytes_;

  std::uint64_t record_offset_ = 0;
  std::string prefix_;
  Opcode opcode_ = Opcode::Header;
  std::string body_;

  std::uint32_t section_crc_ = 0;
  std::uint64_t summary_offset_ = 0;
};

}  // namespace camrig::mcap
