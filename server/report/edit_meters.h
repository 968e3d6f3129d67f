#pragma once

#include <optional>
#include <span>
#include <vector>

#include "files/exports/cut_table.h"
#include "report/report.h"
#include "report/sight.h"

// Measures of what a camera chose to show, and for how long.
namespace camrig {

// How long before an event a camera must show it, to have caught it.
inline constexpr Seconds kCatchLead = 1;

// A shot is whole unless an end of the take cuts it short, or it begins or ends in a hole.
class ShotMeter {
 public:
  void observe(const Pose& pose, CameraReport& report);
  // The take has a hole before the next pose.
  void interrupt() { interrupted_ = true; }
  // There must have been a pose.
  void finish(CameraReport& report);

 private:
  void end_shot(bool whole, CameraReport& report);

  ShotSpotter spotter_;
  Seconds start_ = 0;  // Of the shot that is running.
  Seconds now_ = 0;
  bool start_was_seen_ = false;
  bool interrupted_ = false;
  Seconds whole_seconds_ = 0;
  std::uint64_t whole_shots_ = 0;
};

// Judges each event at the last tick that is not past it, and at the last that is a second earlier.
class EventMeter {
 public:
  // `events` are in order of time, on the room's clock, and must outlive the meter.
  EventMeter(std::span<const Event> events, Seconds dt);

  void observe(const Sight& sight, Seconds time);
  void finish(CameraReport& report) &&;

 private:
  std::span<const Event> events_;
  Seconds dt_;
  std::vector<EventCatch> catches_;  // By event.
  // The first events that have not been judged ahead of time, and at their moment.
  std::size_t next_ahead_ = 0;
  std::size_t next_at_moment_ = 0;
};

}  // namespace camrig
