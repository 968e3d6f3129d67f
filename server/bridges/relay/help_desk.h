#pragma once

#include <array>
#include <deque>
#include <set>

#include "base/token_bucket.h"
#include "bridges/relay/answer_cache.h"
#include "bridges/relay/bus.h"
#include "bridges/relay/subjects.h"
#include "camrig/v1/relay.pb.h"
#include "service/rooms.h"

namespace camrig {

// An origin's answers to its relays' reads, given at a pace that leaves its ticks on time.
class HelpDesk {
 public:
  HelpDesk(Bus& bus, const Subjects& subjects) : bus_(bus), subjects_(subjects) {}

  // It is dropped if too many wait, or if it repeats one that does.
  void add(v1::Question question, Seconds now);
  void advance(const Rooms& rooms, Seconds now);

 private:
  struct Waiting {
    v1::Question question;
    Seconds since = 0;
  };

  std::size_t answer(v1::Question question, const Rooms& rooms, Seconds now);

  Bus& bus_;
  const Subjects& subjects_;
  // The second is for levels, which must not hold up the rest.
  std::array<std::deque<Waiting>, 2> queues_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> waiting_ids_;  // Each with its relay's.
  AnswerCache cache_;
  TokenBucket pace_;
  Seconds tidy_at_ = 0;
};

// How long a relay waits for an answer.
inline constexpr Seconds kAnswerPatience = 5;

}  // namespace camrig
