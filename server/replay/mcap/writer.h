#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/records.h"

namespace camrig::mcap {

// Appends bytes to a file.
using Sink = std::function<Result<>(std::string_view bytes)>;

// A channel and its schema, which takes the same id.
struct Channel {
  ChannelId id = 0;  // Not 0.
  std::string topic;
  std::string encoding;  // Of both the messages and the schema.
  std::string schema_name;
  std::string schema;
};

// Writes an indexed MCAP file front to back, so that it is readable wherever it is cut off. After
// an error the writer must not be used again.
class Writer {
 public:
  Writer(Sink sink, std::string_view library);

  void add_channel(const Channel& channel);

  // Adds to the open chunk. Times must not fall. A channel's messages are numbered from 0.
  void add_message(ChannelId channel, Nanos time, std::string_view data);

  // Whether the open chunk is full, or would span a second with a message at `time`.
  [[nodiscard]] bool is_chunk_due(Nanos time) const;

  // Hands all that was added to the sink.
  Result<> close_chunk();

  // Closes the chunk, then writes the summary and the footer.
  Result<> finish();

 private:
  struct OpenChunk {
    FieldWriter records;
    std::map<ChannelId, FieldWriter> message_indexes;
    Nanos start = 0;
    Nanos end = 0;
  };

  Result<> send();
  [[nodiscard]] std::uint64_t offset() const { return sent_bytes_ + unsent_.size(); }
  [[nodiscard]] FieldWriter statistics() const;
  void add_summary();

  Sink sink_;
  FieldWriter unsent_;
  std::uint64_t sent_bytes_ = 0;
  std::uint32_t sent_crc_ = 0;
  OpenChunk chunk_;

  // Kept for the summary.
  FieldWriter schemas_;
  FieldWriter channels_;
  FieldWriter chunk_indexes_;
  std::map<ChannelId, std::uint64_t> channel_counts_;
  std::uint64_t message_count_ = 0;
  std::uint32_t chunk_count_ = 0;
  Nanos start_ = 0;
  Nanos end_ = 0;
};

}  // namespace camrig::mcap
