#pragma once

#include <functional>
#include <string>

#include "base/result.h"
#include "report/coverage.h"
#include "report/report.h"

namespace camrig {

// A take that is measured a little at a time, so that two can be read side by side.
class MeasuredTake {
 public:
  // `pose.time` is since the start of the take, and rises for each camera.
  using PoseListener = std::function<void(const std::string& camera, const Pose& pose)>;

  virtual ~MeasuredTake() = default;

  // In time since the start of the take.
  [[nodiscard]] virtual Coverages coverage() const = 0;
  // Call this first, for each camera that is to be in the report, where its times then count from
  // the start of `spans`. A listener hears of other poses too.
  virtual void measure(const std::string& camera, const ActionSpans& spans) = 0;
  // False at the end.
  virtual Result<bool> advance(const PoseListener& listener) = 0;
  // Since the start of the take. Each camera that was there then has given a pose at or after it.
  [[nodiscard]] virtual Seconds reached() const = 0;
  virtual Result<Report> finish() = 0;
};

}  // namespace camrig
