#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "service/audiences/subscription.h"
#include "wire/encoded_frame.h"

namespace camrig {

// One or more frames, ready to send.
struct Parcel {
  std::size_t poses = 0;
  std::vector<std::string> first;     // Datagrams, if `last` could not hold it all.
  std::shared_ptr<std::string> last;  // A message. It may be empty.
};

// The encoded frames of one subscription that some of its subscribers have yet to be sent.
class HeldFrames {
 public:
  explicit HeldFrames(Delivery delivery) : delivery_(delivery) {}

  // Its tick follows those held. Returns how many like it fit a message, which is at least 1.
  std::size_t add(const v1::Frame& frame);
  void drop_before(Tick tick);

  // Makes `parcel` the frames of tick `first` and of every `stride` ticks after it, up to `last`.
  void pack(Tick first, Tick last, std::uint32_t stride, Parcel& parcel);

 private:
  struct Held {
    Tick tick = 0;
    std::size_t poses = 0;
    EncodedFrame encoded;
    std::vector<std::string> parts;  // In its place, if it is too large for a datagram.
  };

  [[nodiscard]] std::span<Held> held() { return std::span(slots_).first(count_); }

  Delivery delivery_;
  // Oldest first. The slots past `count_` are spare, so that a steady stream allocates nothing.
  std::vector<Held> slots_;
  std::size_t count_ = 0;
  std::vector<const EncodedFrame*> run_;  // Reused, likewise.
};

}  // namespace camrig
