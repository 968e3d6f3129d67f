#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/types.h"
#include "report/trace.h"

namespace camrig {

struct CameraTraces {
  // From above, as (x, -z).
  Trace path;
  Trace subject_path;
  // As (time, value).
  Trace error;
  Trace speed;
  Trace acceleration;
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
  std::optional<CameraTraces> traces;
};

// Times in the cameras' reports count from `start`.
struct Report {
  Seconds start = 0;  // On the source's own clock.
  Seconds duration = 0;
  std::uint32_t tick_rate = 0;
  std::vector<CameraReport> cameras;
};

}  // namespace camrig
