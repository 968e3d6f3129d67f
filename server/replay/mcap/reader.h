#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "replay/mcap/record_stream.h"
#include "replay/mcap/records.h"

namespace camrig::mcap {

// Its views last until the reader's next call.
struct Message {
  std::string_view topic;
  std::uint32_t sequence = 0;
  Nanos time = 0;
  std::string_view data;
};

// The messages of an MCAP file in the order written, with one chunk in memory at a time. No message
// comes out of a chunk until all of that chunk has passed its CRC.
class Reader {
 public:
  explicit Reader(std::istream& input) : file_(input) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // Nothing at the end of the file, or at a cut.
  Result<std::optional<Message>> next();

  [[nodiscard]] bool cut_short() const { return file_.cut_short(); }

 private:
  struct Record {
    Opcode opcode;
    std::string_view body;
  };

  Result<std::optional<Record>> next_record();
  Result<> open_chunk();
  Result<> add_channel(FieldReader fields);
  [[nodiscard]] Result<Message> read_message(FieldReader fields) const;

  RecordStream file_;
  std::string unpacked_;
  FieldReader chunk_;  // What is left of the open chunk.
  std::map<ChannelId, std::string> topics_;
};

}  // namespace camrig::mcap
