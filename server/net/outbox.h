#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "wire/framing.h"

namespace camrig {

// What a connection has yet to write: every reply, in order, but only the newest frame.
class Outbox {
 public:
  void add_reply(Encoding encoding, std::string_view message) {
    // A frame that waited until after this reply could contradict it.
    frame_.reset();
    append_framed(encoding, message, bytes_);
  }

  void set_frame(Encoding encoding, const std::shared_ptr<const std::string>& message) {
    if (bytes_.empty()) {
      append_framed(encoding, *message, bytes_);
    } else {
      frame_ = message;
      frame_encoding_ = encoding;
    }
  }

  // The bytes to write next; empty if there are none.
  [[nodiscard]] std::string_view front() const { return std::string_view(bytes_).substr(written_); }

  void consume(std::size_t count) {
    written_ += count;
    // Dropping the written part only once it is the larger keeps the cost linear.
    if (written_ * 2 >= bytes_.size()) {
      bytes_.erase(0, std::exchange(written_, 0));
    }
    if (bytes_.empty() && frame_) {
      append_framed(frame_encoding_, *std::exchange(frame_, nullptr), bytes_);
    } else if (bytes_.empty() && bytes_.capacity() > limits::kIdleBufferBytes) {
      bytes_.shrink_to_fit();
    }
  }

 private:
  std::string bytes_;
  std::size_t written_ = 0;
  std::shared_ptr<const std::string> frame_;
  Encoding frame_encoding_ = Encoding::Binary;
};

}  // namespace camrig
