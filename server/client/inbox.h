#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"

namespace camrig::v1 {
class Frame;
}

namespace camrig::client {

// What a relay says of the room's frames. A connection begins with the default.
struct StreamState {
  bool stale = false;
  std::string cause;

  bool operator==(const StreamState&) const = default;
};

// What the server has sent of its own accord.
struct Arrivals {
  // Ticks never fall. By UDP a tick may come in several parts, each of them once at most.
  // A batch is one item, since it arrived as one.
  std::vector<v1::Frame> frames;
  // Of messages that were sent without waiting for a reply.
  std::vector<Error> refusals;
  // Refusals that came when the queue was full.
  std::size_t refusals_dropped = 0;
  // The latest, if any came.
  std::optional<StreamState> stream;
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
  void set_stream(StreamState stream);

  [[nodiscard]] bool empty() const;
  Arrivals take();

 private:
  std::list<v1::Frame> frames_;
  std::size_t frame_bytes_ = 0;
  std::uint64_t newest_tick_ = 0;
  std::set<std::uint32_t> newest_parts_;
  std::vector<Error> refusals_;
  std::size_t refusals_dropped_ = 0;
  std::optional<StreamState> stream_;
};

}  // namespace camrig::client
