#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "files/exports/cut_table.h"
#include "math/types.h"
#include "report/trace.h"
#include "world/events.h"

namespace camrig {

struct CameraTraces {
  // From above, as (x, -z).
  Trace path;
  Trace subject_path;
  // As (time, value).
  Trace error;
  Trace speed;
  Trace acceleration;
  Trace clearance;
  Trace occlusion;
};

struct ShotReport {
  ShotStart start;
  Seconds length = 0;
  bool whole = false;  // Neither end of the take cuts it short.
};

// Who of an event's parties a camera showed.
struct EventCatch {
  bool caught = false;     // Either, a second before it.
  bool both = false;       // Both, then, or the only one.
  bool at_moment = false;  // Either, as it happened.
};

// How good one camera's shots were (docs/report.md). A measure that does not apply is absent.
struct CameraReport {
  std::string name;
  std::string rig;
  std::optional<Seconds> in_frame_seconds;
  std::optional<double> in_frame_percent;
  std::optional<Metres> error_rms;
  std::optional<Metres> error_max;
  std::optional<double> acceleration_rms;
  std::optional<double> jerk_rms;
  std::optional<Degrees> angular_acceleration_rms;
  std::uint64_t cuts = 0;
  std::vector<Seconds> cut_times;  // Of the first `limits::kReportCutTimes`.

  std::optional<Seconds> occluded_seconds;
  std::optional<double> occluded_percent;
  std::optional<Metres> clearance_min;
  std::optional<std::uint64_t> wall_crossings;

  std::uint64_t shots = 0;
  std::optional<Seconds> shot_min;  // These two are of whole shots.
  std::optional<Seconds> shot_mean;
  Seconds shot_max = 0;
  Seconds shot_first = 0;
  Seconds shot_last = 0;
  std::vector<ShotReport> shot_list;  // The first, and the next `limits::kReportCutTimes`.

  std::optional<std::uint64_t> events;
  std::optional<std::uint64_t> events_caught;
  std::optional<std::uint64_t> events_both;
  std::optional<std::uint64_t> events_at_moment;
  std::vector<EventCatch> catches;  // Of `Report::events`.

  std::optional<CameraTraces> traces;
};

// Where a take has nothing: from its first missing tick or row to the next that it has.
struct Hole {
  Seconds from = 0;
  Seconds to = 0;
  bool is_stall = false;  // The ticks never ran. Otherwise it is a gap: they are lost.
};

// Times of events, of holes, and in the cameras' reports, count from `start`.
struct Report {
  Seconds start = 0;  // On the source's own clock.
  Seconds duration = 0;
  std::uint32_t tick_rate = 0;
  std::vector<Event> events;  // The first `limits::kReportEvents` that were judged.
  std::vector<CameraReport> cameras;
  std::vector<Hole> holes;
};

}  // namespace camrig
