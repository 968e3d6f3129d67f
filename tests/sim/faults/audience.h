#pragma once

#include <optional>
#include <string_view>

#include "camrig/v1/camrig.pb.h"
#include "sim/faults/story.h"

namespace camrig::faults {

// Judges what one client is shown, over all its connections and the server's restarts.
class Audience {
 public:
  Audience(const Story& story, Role role, Tally& tally)
      : story_(&story), role_(role), tally_(&tally) {}

  // `sent` is when the server sent it, or any time after.
  void check_for_spoilers(std::string_view bytes, const v1::ServerMessage& message,
                          Seconds sent) const;

  // By the connection, which keeps order.
  void see(const v1::Frame& frame, Seconds now);
  // By UDP, which does not.
  void see_datagram(const v1::Frame& frame, Seconds sent, Seconds now);

  // That "tv" is live and fresh, and stands where its formula puts it.
  void check_settled(Seconds now) const;

 private:
  void see_in_order(const v1::Frame& frame, Seconds now);
  void watch(const v1::Frame& frame, Seconds now);

  const Story* story_;
  Role role_;
  Tally* tally_;
  std::optional<std::uint64_t> stream_tick_;
  std::uint64_t datagram_tick_ = 0;
  Seconds datagram_sent_ = 0;
  v1::Pose tv_;
  Seconds tv_seen_ = -kUnlimited;
};

}  // namespace camrig::faults
