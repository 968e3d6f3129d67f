#pragma once

#include <deque>
#include <optional>

#include "report/coverage.h"
#include "report/meter.h"

namespace camrig {

// The most that two cameras differed in one way. Times count from the start of the takes.
struct Peak {
  double value = 0;
  Seconds time = 0;
};

// How far apart two cameras were while they showed the same instant of the action.
struct Separation {
  std::optional<Seconds> first;  // When they first differed, if they did.
  Seconds last = 0;
  Peak distance;
  Peak angle_degrees;
  Peak fov_degrees;
  std::optional<Metres> distance_rms;  // Absent if they never showed the same instant.
};

// Follows two cameras, which give their poses at their own pace. The other is read at the times of
// the leader's poses.
class SeparationMeter {
 public:
  // With `rounded`, the leader is a table, whose last digits are no difference.
  SeparationMeter(ActionSpans spans, bool rounded) : spans_(std::move(spans)), rounded_(rounded) {}

  // The other is a log, which is to be read as an export with rows at this interval would be.
  // With `lend_cuts` the table has none marked, and is taken to cut when the log does.
  void read_as_export(Seconds interval, bool lend_cuts);

  void add_leader(const Pose& pose) { leader_.push_back(pose); }
  void add_other(const Pose& pose) { other_.push_back(pose); }
  // Both takes have reached `time`.
  void settle(Seconds time);

  // If the other was read as an export, `other` is given the motion of that. If it lent its cuts,
  // `leader` is measured with them.
  [[nodiscard]] Separation finish(CameraReport& leader, CameraReport& other) &&;

 private:
  void forget_other_before(Seconds time);
  std::optional<Pose> other_at(Seconds time);
  void measure_exported(Pose row, Pose exported);
  void measure(const Pose& leader, const Pose& other);

  ActionSpans spans_;
  bool rounded_;
  std::deque<Pose> leader_;
  std::deque<Pose> other_;
  Separation apart_;
  Magnitudes distances_;

  std::optional<CameraMeter> export_meter_;
  std::optional<CameraMeter> borrower_meter_;
  Seconds export_interval_ = 0;
  Seconds last_exported_ = 0;
};

}  // namespace camrig
