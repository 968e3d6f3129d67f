#pragma once

#include <cstdint>
#include <list>
#include <set>
#include <vector>

#include "base/result.h"

namespace camrig::v1 {
class Frame;
}

namespace camrig::client {

// What the server has sent of its own accord.
struct Arrivals {
  // Ticks never fall. By UDP a tick may come in several parts, each of them once at most.
  std::vector<v1::Frame> frames;
  // Of messages that were sent without waiting for a reply.
  std::vector<Error> refusals;
  // Refusals that came when the queue was full.
  std::size_t refusals_dropped = 0;
};

// Holds arrivals until they are asked for, within the limits. The oldest frames make way for new
// ones, but the first refusals are kept, as later ones tend to follow from them.
class Inbox {
 public:
  Inbox();
  ~Inbox();
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;

  // Ignores a frame that is repeated, or older than one already seen.
  void add_frame(v1::Frame frame);
  void add_refusal(Error refusal);

  [[nodiscard]] bool empty() const;
  Arrivals take();

 private:
  std::list<v1::Frame> frames_;
  std::size_t frame_bytes_ = 0;
  std::uint64_t newest_tick_ = 0;
  std::set<std::uint32_t> newest_parts_;
  std::vector<Error> refusals_;
  std::size_t refusals_dropped_ = 0;
};

}  // namespace camrig::client
