#pragma once

#include <map>
#include <optional>
#include <string>

#include "math/state_hash.h"
#include "movers/moved_target.h"
#include "room/command.h"
#include "world/source_clock.h"
#include "world/tracks.h"

namespace camrig {

class Cameras;

// A room's targets: those that clients feed, on their clocks, and those that movers drive.
class Targets {
 public:
  using Movers = std::map<std::string, MovedTarget, std::less<>>;

  Result<> feed(const FeedTargets& command, Seconds arrival);
  // A sample that has only its times. The clock is made if it is new, and learns from the stamp.
  Result<Sample> stamp(const std::string& clock_name, std::optional<Seconds> time, Seconds arrival);
  Result<> set(const SetTarget& command);
  Result<> remove(const std::string& name, Seconds time);
  Result<> drive(std::string_view name, ClientId client, const InputState& state, Seconds now);
  void leave(ClientId client);

  // Moves the movers. History before `horizon` is no longer needed.
  void step(Seconds now, Seconds dt, Seconds horizon, const Cameras& cameras,
            const Scenery& scenery);

  // These include removed targets, for as long as a playhead could still reach them.
  [[nodiscard]] const Tracks& tracks() const { return tracks_; }
  [[nodiscard]] const Movers& movers() const { return movers_; }
  [[nodiscard]] bool empty() const;

  // Null if no sample has been stamped on it.
  [[nodiscard]] const SourceClock* clock(std::string_view name) const;

  // Source time minus room time on the clock that feeders share, once one has used it.
  [[nodiscard]] std::optional<Seconds> shared_clock_lead() const;

  // Covers every sample so far, and so all that movers and clocks have done.
  void hash(StateHash& hash) const { hash.add(history_.value()); }

 private:
  [[nodiscard]] const Track* live_track(std::string_view name) const;
  [[nodiscard]] Result<> check_room_for(std::size_t new_targets) const;
  [[nodiscard]] Result<> check_feed(const FeedTargets& command) const;
  [[nodiscard]] Failure not_found(std::string_view name) const;
  void remember(const std::string& name, const Sample& sample);

  Tracks tracks_;
  Movers movers_;
  std::map<std::string, SourceClock, std::less<>> clocks_;
  std::uint32_t clocks_made_ = 0;
  std::size_t unstarted_movers_ = 0;  // At most this many have no track yet.

  Seconds next_sweep_ = 0;
  StateHash history_;
};

}  // namespace camrig
