#include "replay/mcap/writer.h"

#include <utility>

#include <zstd.h>

#include "base/limits.h"

namespace camrig::mcap {
namespace {

// Poses are mostly the noise in doubles' low bits, which higher levels do not shrink either.
constexpr int kZstdLevel = 1;
constexpr std::size_t kFullChunkBytes = limits::kMiB;

Result<std::string> compress_records(std::string_view records) {
  std::string packed(ZSTD_compressBound(records.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), records.data(), records.size(), kZstdLevel);
  if (ZSTD_isError(size) != 0) {
    return fail(ErrorCode::ResourceExhausted, "zstd failed: {}", ZSTD_getErrorName(size));
  }
  packed.resize(size);
  return packed;
}

}  // namespace

Writer::Writer(Sink sink, std::string_view library) : sink_(std::move(sink)) {
  const std::string_view no_profile;
  unsent_.raw(kMagic).record(Opcode::Header, FieldWriter().sized(no_profile).sized(library));
}

void Writer::add_channel(const Channel& channel) {
  FieldWriter schema;
  schema.u16(channel.id).sized(channel.schema_name).sized(channel.encoding).sized(channel.schema);
  const std::string_view no_metadata;
  FieldWriter body;
  body.u16(channel.id).u16(channel.id).sized(channel.topic).sized(channel.encoding);
  body.sized(no_metadata);

  chunk_.records.record(Opcode::Schema, schema).record(Opcode::Channel, body);
  schemas_.record(Opcode::Schema, schema);
  channels_.record(Opcode::Channel, body);
  channel_counts_.emplace(channel.id, 0);
}

void Writer::add_message(ChannelId channel, Nanos time, std::string_view data) {
  if (message_count_++ == 0) {
    start_ = time;
  }
  if (chunk_.message_indexes.empty()) {
    chunk_.start = time;
  }
  end_ = time;
  chunk_.end = time;
  chunk_.message_indexes[channel].u64(time).u64(chunk_.records.size());

  const auto sequence = static_cast<std::uint32_t>(channel_counts_.at(channel)++);
  FieldWriter head;
  head.u16(channel).u32(sequence).u64(time).u64(time);
  chunk_.records.prefix(Opcode::Message, head.size() + data.size()).raw(head.bytes()).raw(data);
}

bool Writer::is_chunk_due(Nanos time) const {
  return chunk_.records.size() >= kFullChunkBytes ||
         (!chunk_.message_indexes.empty() && time >= chunk_.start + kNanosPerSecond);
}

Result<> Writer::close_chunk() {
  if (chunk_.records.size() == 0) {
    return {};
  }
  const OpenChunk chunk = std::exchange(chunk_, {});
  const std::string& records = chunk.records.bytes();
  const auto packed = compress_records(records);
  CAMRIG_TRY(packed);

  const std::uint64_t chunk_offset = offset();
  FieldWriter body;
  body.u64(chunk.start).u64(chunk.end).u64(records.size()).u32(extend_crc(0, records));
  unsent_.record(Opcode::Chunk, body.sized(kZstd).u64(packed->size()).raw(*packed));

  const std::uint64_t indexes_offset = offset();
  FieldWriter index_offsets;
  for (const auto& [channel, entries] : chunk.message_indexes) {
    index_offsets.u16(channel).u64(offset());
    unsent_.record(Opcode::MessageIndex, FieldWriter().u16(channel).sized(entries.bytes()));
  }

  FieldWriter index;
  index.u64(chunk.start).u64(chunk.end).u64(chunk_offset).u64(indexes_offset - chunk_offset);
  index.sized(index_offsets.bytes()).u64(offset() - indexes_offset);
  index.sized(kZstd).u64(packed->size()).u64(records.size());
  chunk_indexes_.record(Opcode::ChunkIndex, index);
  ++chunk_count_;
  return send();
}

Result<> Writer::finish() {
  CAMRIG_TRY(close_chunk());
  unsent_.record(Opcode::DataEnd, FieldWriter().u32(extend_crc(sent_crc_, unsent_.bytes())));
  CAMRIG_TRY(send());
  add_summary();
  return send();
}

Result<> Writer::send() {
  const FieldWriter sending = std::exchange(unsent_, {});
  sent_bytes_ += sending.size();
  sent_crc_ = extend_crc(sent_crc_, sending.bytes());
  return sink_(sending.bytes());
}

FieldWriter Writer::statistics() const {
  FieldWriter counts;
  for (const auto& [channel, count] : channel_counts_) {
    counts.u16(channel).u64(count);
  }
  const auto channels = static_cast<std::uint16_t>(channel_counts_.size());
  const std::uint32_t attachments = 0;
  const std::uint32_t metadata = 0;
  FieldWriter body;
  body.u64(message_count_).u16(channels).u32(channels).u32(attachments).u32(metadata);
  body.u32(chunk_count_).u64(start_).u64(end_).sized(counts.bytes());
  return FieldWriter().record(Opcode::Statistics, body);
}

// Nothing may be unsent, as the footer's CRC covers exactly what this adds.
void Writer::add_summary() {
  const std::uint64_t summary_offset = offset();
  FieldWriter groups;
  const auto add_group = [&](Opcode opcode, const FieldWriter& records) {
    FieldWriter group;
    group.u8(static_cast<std::uint8_t>(opcode)).u64(offset()).u64(records.size());
    groups.record(Opcode::SummaryOffset, group);
    unsent_.raw(records.bytes());
  };
  add_group(Opcode::Schema, schemas_);
  add_group(Opcode::Channel, channels_);
  add_group(Opcode::Statistics, statistics());
  add_group(Opcode::ChunkIndex, chunk_indexes_);

  const std::uint64_t groups_offset = offset();
  unsent_.raw(groups.bytes());
  unsent_.prefix(Opcode::Footer, kFooterBodyBytes).u64(summary_offset).u64(groups_offset);
  unsent_.u32(extend_crc(0, unsent_.bytes())).raw(kMagic);
}

}  // namespace camrig::mcap
