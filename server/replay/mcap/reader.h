#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/chunk.h"
#include "replay/mcap/record_stream.h"

namespace camrig::mcap {

// The messages of an MCAP file in the order written, with one chunk in memory at a time. No message
// comes out of a chunk until all of that chunk has passed its CRC.
class Reader {
 public:
  explicit Reader(std::istream& input) : file_(input) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // Nothing at the end of the file, or at a cut. A message's views last until the next call.
  Result<std::optional<Message>> next();

  // Carries on from the chunk at `offset`, knowing the channels that it has met so far.
  void seek(std::uint64_t offset);

  [[nodiscard]] bool cut_short() const { return file_.cut_short(); }

 private:
  struct Record {
    Opcode opcode;
    std::string_view body;
  };

  Result<std::optional<Record>> next_record();
  Result<> open_chunk();
  Result<> check_message_index(FieldReader fields);
  Result<> add_channel(FieldReader fields);

  RecordStream file_;
  std::string unpacked_;
  FieldReader chunk_;                         // What is left of the open chunk.
  std::map<ChannelId, FieldWriter> indexes_;  // What those of the last chunk must say.
  std::map<ChannelId, std::string> topics_;
};

}  // namespace camrig::mcap
