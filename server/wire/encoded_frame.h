#pragma once

#include <span>
#include <string>

#include "wire/framing.h"

namespace camrig::v1 {
class Frame;
}

namespace camrig {

// A frame that is encoded once, and can then be put in any number of messages by copying.
class EncodedFrame {
 public:
  // Replaces what it holds, reusing its memory. `frame` has no `earlier` ones.
  void assign(Encoding encoding, const v1::Frame& frame);

  // The most that it adds to a message, as the newest frame or an earlier one.
  [[nodiscard]] std::size_t bytes() const;

  // Makes `message` a `ServerMessage` with the last of `frames`, and the others as its `earlier`.
  static void join(std::span<const EncodedFrame* const> frames, std::string& message);

 private:
  static void join_binary(const EncodedFrame& newest, std::span<const EncodedFrame* const> earlier,
                          std::string& message);
  static void join_json(const EncodedFrame& newest, std::span<const EncodedFrame* const> earlier,
                        std::string& message);

  Encoding encoding_ = Encoding::Binary;
  std::string fields_;  // In JSON, without the braces.
};

}  // namespace camrig
