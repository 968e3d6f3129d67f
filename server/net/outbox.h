#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "net/transport.h"

namespace camrig {

// What a connection has yet to write: every reply, in order, but only the newest frame.
class Outbox {
 public:
  void add_bytes(std::string_view bytes) { bytes_ += bytes; }

  void add_reply(Transport& transport, std::string_view message) {
    // A frame that waited until after this reply could contradict it.
    drop_frame();
    transport.frame(message, bytes_);
  }

  void set_frame(Transport& transport, const std::shared_ptr<const std::string>& message) {
    if (bytes_.empty()) {
      transport.frame(*message, bytes_);
    } else {
      frame_ = message;
    }
  }

  void drop_frame() { frame_.reset(); }
  // A reply or another frame would now drop one.
  [[nodiscard]] bool holds_frame() const { return frame_ != nullptr; }

  // The bytes to write next; empty if there are none.
  [[nodiscard]] std::string_view front() const { return std::string_view(bytes_).substr(written_); }

  void consume(Transport& transport, std::size_t count) {
    written_ += count;
    // Dropping the written part only once it is the larger keeps the cost linear.
    if (written_ * 2 >= bytes_.size()) {
      bytes_.erase(0, std::exchange(written_, 0));
    }
    if (bytes_.empty() && frame_) {
      transport.frame(*std::exchange(frame_, nullptr), bytes_);
    } else if (bytes_.empty() && bytes_.capacity() > limits::kIdleBufferBytes) {
      bytes_.shrink_to_fit();
    }
  }

 private:
  std::string bytes_;
  std::size_t written_ = 0;
  std::shared_ptr<const std::string> frame_;
};

}  // namespace camrig
