#include "replay/mcap/reader.h"

#include <zstd.h>

#include "base/limits.h"
#include "base/text.h"

namespace camrig::mcap {

Result<std::optional<Message>> Reader::next() {
  while (true) {
    const auto found = next_record();
    CAMRIG_TRY(found);
    const std::optional<Record>& record = *found;
    if (!record) {
      return std::nullopt;
    }
    if (record->opcode == Opcode::Message) {
      return read_message(FieldReader(record->body));
    }
    if (record->opcode == Opcode::Channel) {
      CAMRIG_TRY(add_channel(FieldReader(record->body)));
    }
  }
}

// Records inside chunks and outside them, as one run.
Result<std::optional<Reader::Record>> Reader::next_record() {
  while (chunk_.rest().empty()) {
    const auto more = file_.advance();
    CAMRIG_TRY(more);
    if (!*more) {
      return std::nullopt;
    }
    if (file_.opcode() != Opcode::Chunk) {
      return Record{.opcode = file_.opcode(), .body = file_.body()};
    }
    CAMRIG_TRY(open_chunk());
  }
  const Record record{.opcode = chunk_.opcode(), .body = chunk_.raw(chunk_.u64())};
  if (chunk_.overran()) {
    return file_.damaged("a record runs past the end of its chunk");
  }
  return record;
}

Result<> Reader::open_chunk() {
  FieldReader fields(file_.body());
  const Chunk chunk = read_chunk(fields);
  if (fields.overran() || chunk.size > limits::kLogRecordBytes) {
    return file_.damaged("a chunk's sizes are wrong");
  }
  std::string_view records = chunk.packed;
  if (chunk.compression == kZstd) {
    unpacked_.resize(chunk.size);
    const std::size_t size =
        ZSTD_decompress(unpacked_.data(), unpacked_.size(), records.data(), records.size());
    if (ZSTD_isError(size) != 0) {
      return file_.damaged(fmt::format("a chunk does not unpack: {}", ZSTD_getErrorName(size)));
    }
    records = std::string_view(unpacked_).substr(0, size);
  } else if (!chunk.compression.empty()) {
    return file_.damaged(
        fmt::format("a chunk's compression is {}, not zstd", quote(chunk.compression)));
  }
  if (records.size() != chunk.size || !crc_agrees(chunk.crc, extend_crc(0, records))) {
    return file_.damaged("a chunk does not match its size and CRC");
  }
  chunk_ = FieldReader(records);
  return {};
}

Result<> Reader::add_channel(FieldReader fields) {
  const ChannelId id = fields.u16();
  fields.u16();  // Its schema.
  const std::string_view topic = fields.sized();
  if (fields.overran() || topic.size() > limits::kLogTopicBytes) {
    return file_.damaged("a channel is malformed");
  }
  topics_[id] = topic;
  return {};
}

Result<Message> Reader::read_message(FieldReader fields) const {
  const auto topic = topics_.find(fields.u16());
  const std::uint32_t sequence = fields.u32();
  const Nanos time = fields.u64();
  fields.u64();  // When it was published.
  if (fields.overran() || topic == topics_.end()) {
    return file_.damaged("a message is malformed, or is on no known channel");
  }
  return Message{.topic = topic->second, .sequence = sequence, .time = time, .data = fields.rest()};
}

}  // namespace camrig::mcap
