#include "audience.h"

#include <algorithm>
#include <cmath>

#include <sys/resource.h>
#include <unistd.h>

#include "figures.h"

namespace camrig::bench {
namespace {

// Not a whole tick, so that looks fall at every phase of a sender's work.
constexpr Seconds kLookInterval = 0.016;
// Under the time between two batches, since TCP keeps one stamp for all that is read together.
constexpr Seconds kBatchedLookInterval = 6 * kLookInterval;
// A UDP socket's buffer holds several seconds of frames.
constexpr Seconds kLongestLookAway = 1;
constexpr double kMostWaiting = 0.1;
constexpr std::size_t kConnectionsAKeeper = 2500;

}  // namespace

double quantile(std::vector<double> values, double share) {
  if (values.empty()) {
    return kNever;
  }
  const auto nth =
      values.begin() + std::lround(std::ceil(share * static_cast<double>(values.size() - 1)));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

Result<Audience> Audience::with_room_for(std::size_t count, Seconds batch_time) {
  const rlim_t needed = count + std::min(count, kConnectionsAKeeper) + 500;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, needed);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
    return fail(ErrorCode::ResourceExhausted, "`ulimit -Hn` must be at least {}", needed);
  }
  Audience audience;
  audience.look_interval_ = batch_time > 0 ? kBatchedLookInterval : kLookInterval;
  return audience;
}

void Audience::add(Peer peer) {
  const bool by_udp = peer.transport() == Transport::Udp;
  spectators_.push_back({.peer = std::move(peer)});
  // Their connections are silent from here on, so another process can hold those descriptors.
  if (by_udp && spectators_.size() % kConnectionsAKeeper == 0) {
    keepers_.emplace_back(pause);
    for (Spectator& spectator : spectators_) {
      spectator.peer.let_go_of_connection();
    }
  }
}

Result<Reception> Audience::watch(const Child& sender, const Sitting& sitting,
                                  std::optional<Seconds> tick_zero, const Chore& chore) {
  const auto size = static_cast<double>(spectators_.size());
  // To grow it would hold up the receivers.
  reception_.delays.reserve(std::lround(size * kTicksASecond * (sitting.length + 1)));
  tick_zero_ = tick_zero;
  began_ = now();
  CAMRIG_TRY(listen_for(sitting.settle, chore));

  const auto cpu_before = sender.cpu_nanoseconds();
  CAMRIG_TRY(cpu_before);
  const double waited_before = sender.waiting_nanoseconds();
  reception_.start = now();
  const Seconds load_before = thread_time();
  CAMRIG_TRY(listen_for(sitting.length, chore));
  const auto cpu_after = sender.cpu_nanoseconds();
  CAMRIG_TRY(cpu_after);
  reception_.end = now();
  reception_.cpu = (*cpu_after - *cpu_before) / 1e9;
  reception_.load_cpu = thread_time() - load_before;
  if (const double waited = (sender.waiting_nanoseconds() - waited_before) / 1e9 / sitting.length;
      waited > kMostWaiting) {
    fmt::print(
        stderr,
        "camrig_bench: the machine is not idle: a sender waited for a core {:.0f}% of the time\n",
        100 * waited);
  }

  CAMRIG_TRY(listen_for(sitting.linger, chore));
  for (Spectator& spectator : spectators_) {
    CAMRIG_TRY(look(spectator));
    if (spectator.poses == 0) {
      return fail(ErrorCode::Unavailable, "a spectator got no pose in {} s", sitting.length);
    }
    reception_.most_poses = std::max(reception_.most_poses, spectator.poses);
  }
  if (tick_zero) {
    const double due = first_tick_from(reception_.end) - first_tick_from(reception_.start);
    reception_.ticks_missed = (size * due) - ticks_got_;
    if (quantile(reception_.lateness, 0) < 0) {
      return fail(ErrorCode::Unavailable, "a pose came before it was due; was the clock set?");
    }
  }
  return std::move(reception_);
}

Result<> Audience::listen_for(Seconds duration, const Chore& chore) {
  const std::size_t size = spectators_.size();
  const auto turns_by = [&](Seconds time, Seconds interval) {
    return static_cast<std::size_t>(static_cast<double>(size) * (time - began_) / interval);
  };
  const Seconds step = std::clamp(1 / static_cast<double>(size), 0.001, kLookInterval);
  const Seconds end = now() + duration;
  while (now() < end) {
    const Seconds time = now();
    if (chore) {
      CAMRIG_TRY(chore());
    }
    for (; attaches_ < turns_by(time, 1); ++attaches_) {
      spectators_[attaches_ % size].peer.attach();
    }
    // After a delay, one look at each socket is enough.
    const std::size_t looks = turns_by(time, look_interval_);
    for (looks_ += looks - std::min(looks, looks_ + size); looks_ < looks; ++looks_) {
      CAMRIG_TRY(look(spectators_[looks_ % size]));
    }
    sleep_until(began_ + (step * std::ceil((now() - began_) / step)));
    if (now() - time > kLongestLookAway) {
      return fail(ErrorCode::Unavailable, "the receivers were held up, and may have lost frames");
    }
  }
  return {};
}

Result<> Audience::look(Spectator& spectator) {
  return spectator.peer.read([this, &spectator](const Received& received) {
    if (!received.message.has_frame()) {
      return;
    }
    for (const v1::Frame& earlier : received.message.frame().earlier()) {
      count(spectator, earlier, received.arrival);
    }
    count(spectator, received.message.frame(), received.arrival);
    if (reception_.covers(received.arrival)) {
      reception_.bytes += static_cast<double>(received.bytes);
    }
  });
}

void Audience::count(Spectator& spectator, const v1::Frame& frame, Seconds arrival) {
  if (frame.poses_size() != 1 || frame.tick() <= spectator.newest_tick) {
    return;
  }
  spectator.newest_tick = frame.tick();
  const auto tick = static_cast<double>(frame.tick());
  const Seconds delay = arrival - tick_zero_.value_or(0) - (tick / kTicksASecond);
  if (reception_.covers(arrival)) {
    ++spectator.poses;
    ++reception_.poses;
    reception_.delays.push_back(delay);
    if (&spectator == spectators_.data()) {
      reception_.frames.push_back(frame);
    }
  }
  const double first = first_tick_from(reception_.start);
  if (tick_zero_ && tick >= first && tick < first_tick_from(reception_.end)) {
    ++ticks_got_;
    std::vector<Seconds>& lateness = reception_.lateness;
    const auto index = static_cast<std::size_t>(tick - first);
    lateness.resize(std::max(lateness.size(), index + 1), kNever);
    lateness[index] = std::min(lateness[index], delay);
  }
}

double Audience::first_tick_from(Seconds time) const {
  return std::ceil((time - tick_zero_.value_or(0)) * kTicksASecond);
}

}  // namespace camrig::bench
