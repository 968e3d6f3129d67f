#include "wire/framing.h"

#include "wire/big_endian.h"

namespace camrig {
namespace {

constexpr std::size_t kLengthBytes = 4;

bool is_blank(std::string_view line) {
  return line.find_first_not_of(" \t\r") == std::string_view::npos;
}

}  // namespace

void append_framed(Encoding encoding, std::string_view message, std::string& stream) {
  if (encoding == Encoding::Binary) {
    append_big_endian(static_cast<std::uint32_t>(message.size()), stream);
  }
  stream += message;
  if (encoding == Encoding::Json) {
    stream += '\n';
  }
}

void MessageSplitter::push(std::string_view bytes) {
  buffer_.erase(0, std::exchange(start_, 0));
  if (buffer_.empty() && buffer_.capacity() > limits::kIdleBufferBytes) {
    buffer_.shrink_to_fit();
  }
  buffer_ += bytes;
}

Result<std::optional<std::string_view>> MessageSplitter::next() {
  return encoding_ == Encoding::Binary ? next_binary() : next_line();
}

Result<std::optional<std::string_view>> MessageSplitter::next_binary() {
  const std::string_view rest = std::string_view(buffer_).substr(start_);
  if (rest.size() < kLengthBytes) {
    return std::nullopt;
  }
  const std::size_t length = read_big_endian<std::uint32_t>(rest);
  if (length > most_bytes_) {
    return fail(ErrorCode::ResourceExhausted, "the message is {} bytes long; the limit is {}",
                length, most_bytes_);
  }
  if (rest.size() < kLengthBytes + length) {
    return std::nullopt;
  }
  start_ += kLengthBytes + length;
  return rest.substr(kLengthBytes, length);
}

Result<std::optional<std::string_view>> MessageSplitter::next_line() {
  while (true) {
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    const std::string_view line = rest.substr(0, rest.find('\n', searched_));
    if (line.size() > most_bytes_) {
      return fail(ErrorCode::ResourceExhausted, "the message is longer than the limit of {} bytes",
                  most_bytes_);
    }
    if (line.size() == rest.size()) {
      searched_ = rest.size();
      return std::nullopt;
    }
    start_ += line.size() + 1;
    searched_ = 0;
    if (!is_blank(line)) {
      return line;
    }
  }
}

Result<std::optional<std::string_view>> MessageSplitter::finish() {
  const std::string_view rest = std::string_view(buffer_).substr(start_);
  start_ = buffer_.size();
  searched_ = 0;
  if (encoding_ == Encoding::Json) {
    return is_blank(rest) ? std::nullopt : std::optional(rest);
  }
  if (!rest.empty()) {
    return invalid("the message was cut short: the stream ended {} bytes into it", rest.size());
  }
  return std::nullopt;
}

}  // namespace camrig
