#pragma once

#include <map>
#include <optional>
#include <span>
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
  using Clocks = std::map<std::string, SourceClock, std::less<>>;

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
  // The same, but the movers rest, and their targets go where they are said to have gone.
  void retrace(Seconds now, Seconds horizon, std::span<const TargetUpdate> moved);

  // These include removed targets, for as long as a playhead could still reach them.
  [[nodiscard]] const Tracks& tracks() const { return tracks_; }
  [[nodiscard]] const Movers& movers() const { return movers_; }
  [[nodiscard]] bool empty() const;
  // As limits count them: with the removed, and with movers that have no track yet.
  [[nodiscard]] std::size_t size() const { return tracks_.all().size() + unstarted_movers_; }

  [[nodiscard]] const Clocks& clocks() const { return clocks_; }
  // Null if no sample has been stamped on it.
  [[nodiscard]] const SourceClock* clock(std::string_view name) const;

  // Source time minus room time on the clock that feeders share, once one has used it.
  [[nodiscard]] std::optional<Seconds> shared_clock_lead() const;

  // Covers every sample so far, and so all that movers and clocks have done.
  void hash(StateHash& hash) const { hash.add(history_.value()); }

  void keep(Archive& archive);

 private:
  [[nodiscard]] const Track* live_track(std::string_view name) const;
  [[nodiscard]] Result<> check_room_for(std::size_t new_targets) const;
  [[nodiscard]] Result<> check_feed(const FeedTargets& command) const;
  [[nodiscard]] Failure not_found(std::string_view name) const;
  void remember(const std::string& name, const Sample& sample);
  void place(const std::string& name, const Sample& sample, std::optional<double> interest);
  void end_step(Seconds now, Seconds horizon);

  Tracks tracks_;
  Movers movers_;
  Clocks clocks_;
  std::uint32_t clocks_made_ = 0;
  std::size_t unstarted_movers_ = 0;  // At most this many have no track yet.

  Seconds next_sweep_ = 0;
  StateHash history_;
};

}  // namespace camrig
