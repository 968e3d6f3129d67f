#include "report/measured_table.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "files/track_feeder.h"
#include "report/meter.h"

namespace camrig {
namespace {

// Times are written to a microsecond, so the median alone would be too coarse.
Seconds usual_interval(std::vector<Seconds> intervals) {
  if (intervals.empty()) {
    return 1;
  }
  const auto middle = intervals.begin() + static_cast<std::ptrdiff_t>(intervals.size() / 2);
  std::ranges::nth_element(intervals, middle);
  Seconds sum = 0;
  double count = 0;
  for (const Seconds interval : intervals) {
    if (is_one_interval(interval, *middle)) {
      sum += interval;
      ++count;
    }
  }
  return sum / count;
}

// A few rows that a listener lost are no hole in the take.
ActionSpans spans_of_rows(const std::vector<Seconds>& times, Seconds interval) {
  const Seconds shortest_hole = std::max(0.25, 4 * interval);
  ActionSpans spans;
  for (const Seconds time : times) {
    if (spans.empty() || time - spans.back().to > shortest_hole) {
      spans.push_back({time, time});
    }
    spans.back().to = time;
  }
  return spans;
}

class MeasuredTable final : public MeasuredTake {
 public:
  MeasuredTable(PoseTable table, Seconds origin) : table_(std::move(table)), origin_(origin) {
    std::map<std::uint32_t, std::vector<Seconds>> times_by_camera;
    for (const PoseRow& row : table_.rows) {
      times_by_camera[row.camera].push_back(row.time - origin);
    }
    for (const auto& [camera, times] : times_by_camera) {
      std::vector<Seconds> intervals(times.size() - 1);
      std::transform(times.begin() + 1, times.end(), times.begin(), intervals.begin(),
                     std::minus());
      const Seconds interval = usual_interval(std::move(intervals));
      coverage_[table_.cameras[camera]] = {
          .spans = spans_of_rows(times, interval),
          .interval = interval,
          .arrives = times.front() > table_.rows.front().time - origin,
          .leaves = times.back() < table_.rows.back().time - origin};
    }
  }

  [[nodiscard]] Coverages coverage() const override { return coverage_; }

  void measure(const std::string& camera, const ActionSpans& spans) override {
    const Seconds dt = coverage_.at(camera).interval;
    columns_.try_emplace(camera, Column{CameraMeter(camera, "", {}, dt, false), spans, dt});
  }

  Result<bool> advance(const PoseListener& listener) override {
    const PoseRow& row = table_.rows[next_++];
    const std::string& name = table_.cameras[row.camera];
    const Pose pose{.time = row.time - origin_,
                    .position = row.position,
                    .orientation = row.orientation,
                    .fov_degrees = row.fov_degrees,
                    .cut = row.cut};
    if (const auto column = columns_.find(name); column != columns_.end()) {
      column->second.observe(pose);
    }
    listener(name, pose);
    // The cameras of one table need not have their rows at the same times.
    reached_ = std::max(reached_, pose.time - kLongestInterval);
    return next_ < table_.rows.size();
  }

  [[nodiscard]] Seconds reached() const override { return reached_; }

  Result<Report> finish() override {
    Report report{.start = origin_, .duration = table_.rows.back().time - origin_};
    ActionSpans between;
    for (auto& [name, column] : columns_) {
      const double rate = std::min(std::round(1 / column.dt), 1 / kSameInstant);
      report.tick_rate = std::max(report.tick_rate, static_cast<std::uint32_t>(rate));
      report.cameras.push_back(std::move(column.meter).finish());
      // Each camera's lag moves a gap, so the one with the most of them speaks for the table.
      if (const ActionSpans& spans = coverage_.at(name).spans; spans.size() > between.size()) {
        between = spans;
      }
    }
    for (std::size_t at = 1; at < between.size(); ++at) {
      report.holes.push_back(
          {between[at - 1].to + (1.0 / std::max(report.tick_rate, 1U)), between[at].from});
    }
    return report;
  }

 private:
  static constexpr Seconds kLongestInterval = 2;

  struct Column {
    CameraMeter meter;
    ActionSpans spans;
    Seconds dt = 0;
    Seconds last = 0;
    std::size_t last_span = 0;

    void observe(Pose pose) {
      const std::optional<std::size_t> span = span_at(spans, pose.time);
      if (!span) {
        return;
      }
      if (std::exchange(last_span, *span) != *span) {
        meter.interrupt();
      }
      pose.time -= spans.front().from;
      const Seconds interval = pose.time - std::exchange(last, pose.time);
      meter.observe_alone(pose, is_one_interval(interval, dt));
    }
  };

  PoseTable table_;
  Seconds origin_;
  Coverages coverage_;
  std::map<std::string, Column> columns_;
  std::size_t next_ = 0;
  Seconds reached_ = -kUnlimited;
};

}  // namespace

Result<std::unique_ptr<MeasuredTake>> measure_table(PoseTable table, ActionSpan span,
                                                    Seconds origin,
                                                    const std::vector<std::string>& cameras) {
  if (cameras.size() == 1 && table.cameras == std::vector<std::string>{kUnnamedCamera}) {
    table.cameras = cameras;
  }
  const std::vector<std::string_view> known(table.cameras.begin(), table.cameras.end());
  for (const std::string& name : cameras) {
    if (std::ranges::find(known, name) == known.end()) {
      return no_such("camera", name, known);
    }
  }
  std::erase_if(table.rows, [&](const PoseRow& row) {
    return row.time < span.from - kSameInstant || row.time > span.to + kSameInstant ||
           (!cameras.empty() && std::ranges::count(cameras, table.cameras[row.camera]) == 0);
  });
  if (table.rows.empty()) {
    return invalid("it has no poses from {:.3f} to {:.3f} s", span.from, span.to);
  }
  return std::make_unique<MeasuredTable>(std::move(table), origin);
}

}  // namespace camrig
