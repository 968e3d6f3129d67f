#include "replay/mcap/record_stream.h"

#include <algorithm>
#include <istream>

#include "base/limits.h"
#include "base/text.h"
#include "replay/mcap/chunk.h"

namespace camrig::mcap {
namespace {

constexpr std::uint64_t kReadBlockBytes = 64 * limits::kKiB;

// The two records that make up the bulk of a file state their length twice: in the prefix, and in
// their last field.
bool holds_all_its_fields(Opcode opcode, std::string_view body) {
  FieldReader fields(body);
  if (opcode == Opcode::Chunk) {
    read_chunk(fields);
    return !fields.overran();
  }
  if (opcode == Opcode::MessageIndex) {
    fields.u16();
    fields.sized();
    return !fields.overran();
  }
  return false;
}

// `opening` is what a file has in place of the magic.
std::string why_not_mcap(std::string_view opening) {
  if (opening.empty()) {
    return "it is empty";
  }
  if (opening.starts_with("\x1f\x8b") || opening.starts_with("PK\x03\x04")) {
    return "it is a gzip or zip archive; unpack it first";
  }
  // The magic ends in CR LF to show this.
  if (opening.size() == kMagic.size() && opening.starts_with(kMagic.substr(0, kMagic.find('\r')))) {
    return "its line ends have been changed, as if it were text; copy it again as binary";
  }
  return fmt::format("it starts with {}, and not as an MCAP file does", quote(opening));
}

}  // namespace

Result<bool> RecordStream::advance() {
  if (stage_ == Stage::Start) {
    CAMRIG_TRY(read_opening());
  }
  while (stage_ == Stage::Data || stage_ == Stage::Summary) {
    CAMRIG_TRY(read_record());
    if (stage_ == Stage::Cut) {
      break;
    }
    if (opcode_ == Opcode::DataEnd) {
      CAMRIG_TRY(end_data());
    } else if (opcode_ == Opcode::Footer) {
      CAMRIG_TRY(end_file());
    } else {
      extend_section_crc(body_);
      if (stage_ == Stage::Data) {
        return true;
      }
    }
  }
  return false;
}

void RecordStream::seek(std::uint64_t offset) {
  input_->clear();
  input_->seekg(static_cast<std::streamoff>(offset));
  offset_ = offset;
  last_bytes_.clear();
  stage_ = Stage::Data;
  has_sought_ = true;
}

Failure RecordStream::damaged(std::string_view cause) const {
  return invalid("damaged at byte {}: {}", record_offset_, cause);
}

Result<> RecordStream::read_opening() {
  read_bytes(kMagic.size(), body_);
  if (body_ != kMagic) {
    return invalid("not a replay log: {}", why_not_mcap(body_));
  }
  section_crc_ = extend_crc(0, kMagic);
  last_bytes_.clear();
  stage_ = Stage::Data;
  return {};
}

Result<> RecordStream::read_record() {
  record_offset_ = offset_;
  body_.clear();
  if (!read_bytes(kRecordPrefixBytes, prefix_)) {
    return accept_cut();
  }
  FieldReader fields(prefix_);
  opcode_ = fields.opcode();
  const std::uint64_t length = fields.u64();
  if (opcode_ == Opcode::Invalid) {
    return damaged("no record starts there");
  }
  if (length > limits::kLogRecordBytes) {
    return damaged(fmt::format("a record claims {} bytes, and the limit is {}", length,
                               limits::kLogRecordBytes));
  }
  return read_bytes(length, body_) ? Result<>() : accept_cut();
}

// A wrong length also runs off the end of the file, and must not pass for a cut.
Result<> RecordStream::accept_cut() {
  if (input_->bad()) {
    return fail(ErrorCode::Unavailable, "cannot be read past byte {}", offset_);
  }
  if (last_bytes_ == kMagic || holds_all_its_fields(opcode_, body_)) {
    return damaged("a record's length is wrong");
  }
  stage_ = Stage::Cut;
  return {};
}

Result<> RecordStream::end_data() {
  FieldReader fields(body_);
  const std::uint32_t crc = fields.u32();
  if (fields.overran() || stage_ != Stage::Data) {
    return damaged("the end of the data is malformed");
  }
  if (has_sought_) {
    stage_ = Stage::Whole;
    return {};
  }
  if (!crc_agrees(crc, section_crc_)) {
    return damaged("the data before it, which includes the message indexes, fails its CRC");
  }
  stage_ = Stage::Summary;
  section_crc_ = 0;
  summary_offset_ = offset_;
  return {};
}

Result<> RecordStream::end_file() {
  FieldReader fields(body_);
  const std::string_view offsets = fields.raw(2 * sizeof(std::uint64_t));
  const std::uint32_t crc = fields.u32();
  const std::uint64_t summary_offset = FieldReader(offsets).u64();
  const bool summary_is_where_stated = summary_offset == 0 || summary_offset == summary_offset_;
  if (fields.overran() || stage_ != Stage::Summary || !summary_is_where_stated) {
    return damaged("the footer is malformed or out of place");
  }
  extend_section_crc(offsets);
  if (!crc_agrees(crc, section_crc_)) {
    return damaged("the summary before it, which is the file's index, fails its CRC");
  }

  read_bytes(kMagic.size() + 1, body_);
  if (body_ == kMagic) {
    stage_ = Stage::Whole;
    return {};
  }
  if (!kMagic.starts_with(body_)) {
    return damaged("the file does not end after its footer as an MCAP file does");
  }
  return accept_cut();
}

// Memory grows with the bytes that are really there, whatever `count` claims.
bool RecordStream::read_bytes(std::uint64_t count, std::string& out) {
  out.clear();
  while (out.size() < count && input_->good()) {
    const std::size_t had = out.size();
    out.resize(std::min(count, had + kReadBlockBytes));
    input_->read(&out[had], static_cast<std::streamsize>(out.size() - had));
    out.resize(had + input_->gcount());
  }
  offset_ += out.size();
  const auto tail = [](const std::string& bytes) {
    return bytes.substr(bytes.size() - std::min(bytes.size(), kMagic.size()));
  };
  last_bytes_ = tail(last_bytes_ + tail(out));
  return out.size() == count;
}

void RecordStream::extend_section_crc(std::string_view body) {
  section_crc_ = extend_crc(extend_crc(section_crc_, prefix_), body);
}

}  // namespace camrig::mcap
