#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "base/result.h"
#include "child.h"
#include "peer.h"

namespace camrig::bench {

inline constexpr double kTicksASecond = 60;
inline constexpr Seconds kNever = std::numeric_limits<Seconds>::infinity();

// Only the middle part is measured. In the last, what is still on its way may arrive.
struct Sitting {
  Seconds settle = 0;
  Seconds length = 0;
  Seconds linger = 0;
};

// What an audience got in the measured part of a sitting, and what that cost its sender.
struct Reception {
  [[nodiscard]] bool covers(Seconds time) const { return time >= start && time < end; }
  [[nodiscard]] Seconds cpu_a_pose() const { return cpu / poses; }
  [[nodiscard]] double core_share() const { return cpu / (end - start); }
  [[nodiscard]] double poses_a_second() const { return poses / (end - start); }

  Seconds start = kNever;
  Seconds end = kNever;
  Seconds cpu = 0;
  Seconds load_cpu = 0;  // The audience's own.
  double poses = 0;
  double bytes = 0;
  double most_poses = 0;          // Of any one spectator.
  std::vector<v1::Frame> frames;  // The first spectator's.
  double heap_growth = 0;         // A server's, in bytes, since it was idle.

  // These are known only for a sender whose ticks have a timetable.
  double ticks_missed = 0;        // Over all spectators.
  std::vector<Seconds> delays;    // For each pose, from when its tick was due until it arrived.
  std::vector<Seconds> lateness;  // For each tick, the least of those.
};

// `share` of the values are no greater than this one.
double quantile(std::vector<double> values, double share);

// Other work of the load's, which is done every millisecond or so in a large audience.
using Chore = std::function<Result<>()>;

// Spectators of one camera each. As on other machines, they never sleep on a socket, so no sender
// pays for waking them, and each attaches once a second at a moment of its own.
class Audience {
 public:
  // `batch_time` says how seldom they need to look at their sockets.
  static Result<Audience> with_room_for(std::size_t count, Seconds batch_time = 0);

  void add(Peer peer);

  // `tick_zero` is when tick 0 was due, for a sender that keeps to 60 Hz.
  Result<Reception> watch(const Child& sender, const Sitting& sitting,
                          std::optional<Seconds> tick_zero = {}, const Chore& chore = {});

 private:
  struct Spectator {
    Peer peer;
    std::uint64_t newest_tick = 0;
    double poses = 0;
  };

  Result<> listen_for(Seconds duration, const Chore& chore);
  Result<> look(Spectator& spectator);
  void count(Spectator& spectator, const v1::Frame& frame, Seconds arrival);
  [[nodiscard]] double first_tick_from(Seconds time) const;

  Seconds look_interval_ = 0;
  std::vector<Spectator> spectators_;
  std::deque<Child> keepers_;

  std::optional<Seconds> tick_zero_;
  Seconds began_ = 0;
  std::size_t looks_ = 0;
  std::size_t attaches_ = 0;
  double ticks_got_ = 0;
  Reception reception_;
};

}  // namespace camrig::bench
