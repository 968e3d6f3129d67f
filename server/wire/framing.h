#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/result.h"

namespace camrig {

enum class Encoding : std::uint8_t { Binary, Json };

// Appends a message to a TCP stream: after its length if binary, before a newline if JSON.
void append_framed(Encoding encoding, std::string_view message, std::string& stream);

// Cuts a TCP stream into messages, however its bytes arrive. Blank JSON lines are skipped.
class MessageSplitter {
 public:
  explicit MessageSplitter(Encoding encoding, std::size_t most_bytes = limits::kMessageBytes)
      : encoding_(encoding), most_bytes_(most_bytes) {}

  void push(std::string_view bytes);
  void set_most_bytes(std::size_t most_bytes) { most_bytes_ = most_bytes; }

  // The next whole message, which is valid until the next call, or nothing yet. An error means a
  // message over the limit, after which the stream is of no more use.
  Result<std::optional<std::string_view>> next();

  // At the end of the stream: a last line that lacks its newline, or an error if a binary message
  // was cut short.
  Result<std::optional<std::string_view>> finish();

 private:
  Result<std::optional<std::string_view>> next_binary();
  Result<std::optional<std::string_view>> next_line();

  Encoding encoding_;
  std::size_t most_bytes_;
  std::string buffer_;
  std::size_t start_ = 0;     // Of the first message not yet returned.
  std::size_t searched_ = 0;  // Bytes after `start_` known to hold no newline.
};

}  // namespace camrig
