#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "files/bake_plan.h"
#include "files/track_feeder.h"

namespace camrig {

// A job's room under a virtual clock, given its samples, events and input a tick at a time.
class BakeRun {
 public:
  // `job` and `plan` must outlive the run.
  BakeRun(const BakeJob& job, const BakePlan& plan, RoomListener listener = {});

  // Sets the scene up. Call this once, before the first step.
  Result<> open();
  Result<> step();

  // Whether even the playhead that trails furthest has reached `time`, in room time.
  [[nodiscard]] bool has_filmed(Seconds time) const;
  [[nodiscard]] const Room& room() const { return room_; }

 private:
  Result<> apply(const Command& command);
  Result<> add_due_events();
  Result<> drive(const InputTrack& track, std::uint32_t& sequence);

  const BakeJob* job_;
  const BakePlan* plan_;
  RoomListener listener_;
  Room room_;
  TrackFeeder feeder_;
  std::span<const Event> events_to_come_;
  std::vector<std::uint32_t> sequences_;  // By input track.
  Seconds longest_foresight_ = 0;
  Tick next_tick_ = 0;
};

// The error for a camera that had no pose in a whole run.
Failure never_filmed(std::string_view camera);

}  // namespace camrig
