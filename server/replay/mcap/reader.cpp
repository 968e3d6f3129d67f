#include "replay/mcap/reader.h"

#include "base/limits.h"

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
      std::optional<Message> message = read_message(record->body);
      const auto topic = message ? topics_.find(message->channel) : topics_.end();
      if (!message || topic == topics_.end()) {
        return file_.damaged("a message is malformed, or is on no known channel");
      }
      message->topic = topic->second;
      return message;
    }
    if (record->opcode == Opcode::Channel) {
      CAMRIG_TRY(add_channel(FieldReader(record->body)));
    } else if (record->opcode == Opcode::MessageIndex) {
      CAMRIG_TRY(check_message_index(FieldReader(record->body)));
    }
  }
}

void Reader::seek(std::uint64_t offset) {
  file_.seek(offset);
  chunk_ = FieldReader();
  indexes_.clear();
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
  return Record{.opcode = chunk_.opcode(), .body = chunk_.raw(chunk_.u64())};
}

// No CRC covers a chunk's times or its indexes until the file is finished, so they are worked out.
Result<> Reader::open_chunk() {
  FieldReader fields(file_.body());
  const Chunk chunk = read_chunk(fields);
  const Result<std::string_view> records =
      fields.overran() ? invalid("a chunk's sizes are wrong") : unpack(chunk, unpacked_);
  if (!records) {
    return file_.damaged(records.error().message);
  }
  indexes_.clear();
  Nanos start = ~Nanos{0};
  Nanos end = 0;
  FieldReader walk(*records);
  while (!walk.rest().empty()) {
    const std::size_t offset = records->size() - walk.rest().size();
    const Record record{.opcode = walk.opcode(), .body = walk.raw(walk.u64())};
    const auto message =
        record.opcode == Opcode::Message ? read_message(record.body) : std::nullopt;
    if (message) {
      indexes_[message->channel].u64(message->time).u64(offset);
      start = std::min(start, message->time);
      end = std::max(end, message->time);
    }
  }
  if (walk.overran()) {
    return file_.damaged("a record runs past the end of its chunk");
  }
  if (!indexes_.empty() && (start != chunk.start || end != chunk.end)) {
    return file_.damaged("a chunk's times are not those of its messages");
  }
  chunk_ = FieldReader(*records);
  return {};
}

Result<> Reader::check_message_index(FieldReader fields) {
  const auto expected = indexes_.extract(fields.u16());
  const std::string_view entries = fields.sized();
  if (fields.overran() || entries != (expected ? expected.mapped().bytes() : std::string())) {
    return file_.damaged("an index does not match the chunk before it");
  }
  return {};
}

Result<> Reader::add_channel(FieldReader fields) {
  const ChannelId id = fields.u16();
  fields.u16();  // Its schema.
  const std::string_view topic = fields.sized();
  if (fields.overran()) {
    return file_.damaged("a channel is malformed");
  }
  if (topic.size() > limits::kLogTopicBytes) {
    return file_.damaged(fmt::format("a topic has {} bytes, and the limit is {}", topic.size(),
                                     limits::kLogTopicBytes));
  }
  topics_[id] = topic;
  return {};
}

}  // namespace camrig::mcap
