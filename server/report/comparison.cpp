#include "report/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "files/cast.h"
#include "files/tables/pose_table_reader.h"
#include "report/measures.h"

namespace camrig {
namespace {

// A take is read beyond what is compared, for the sake of cameras that lag.
Coverages cameras_within(const MeasuredTake& take, Seconds duration) {
  Coverages cameras = take.coverage();
  std::erase_if(cameras, [&](const auto& entry) {
    const Coverage& camera = entry.second;
    return camera.spans.front().from > duration + kTableRounding ||
           camera.spans.back().to + camera.lag < -kTableRounding;
  });
  return cameras;
}

NameSet names_covered(const Coverages& cameras) {
  NameSet names;
  for (const auto& [name, camera] : cameras) {
    names.insert(name);
  }
  return names;
}

// Whether one comes later or goes sooner than the other, and not because its take does.
bool differ_in_stay(const Coverage& a, const Coverage& b) {
  const Seconds slack = 2.5 * std::max(a.interval, b.interval);
  const auto falls_short = [&](const Coverage& one, const Coverage& other) {
    return (one.arrives && one.spans.front().from > other.spans.front().from + slack) ||
           (one.leaves && one.spans.back().to < other.spans.back().to - slack);
  };
  return falls_short(a, b) || falls_short(b, a);
}

class CameraPairs {
 public:
  CameraPairs(const Coverages& a, const Coverages& b, const ComparisonSetup& setup)
      : b_leads_(setup.b_is_table && !setup.a_is_table) {
    for (const auto& [name, in_a] : a) {
      const auto in_b = a.size() == 1 && b.size() == 1 ? b.begin() : b.find(name);
      if (in_b == b.end()) {
        continue;
      }
      const ActionSpans spans = common_spans(in_a.spans, in_b->second.spans);
      by_a_[name] = by_b_[in_b->first] = pairs_.size();
      pairs_.push_back({.a = {.name = name},
                        .b = {.name = in_b->first},
                        .spans = spans,
                        .stays_differ = differ_in_stay(in_a, in_b->second)});
      meters_.emplace_back(spans, setup.a_is_table || setup.b_is_table);
      if (setup.a_is_table != setup.b_is_table) {
        meters_.back().read_as_export((b_leads_ ? in_b->second : in_a).interval, setup.lacks_cuts);
      }
    }
  }

  [[nodiscard]] const std::vector<CameraComparison>& all() const { return pairs_; }

  void add(bool is_of_b, const std::string& name, const Pose& pose) {
    const auto& places = is_of_b ? by_b_ : by_a_;
    if (const auto found = places.find(name); found != places.end()) {
      SeparationMeter& meter = meters_[found->second];
      is_of_b == b_leads_ ? meter.add_leader(pose) : meter.add_other(pose);
    }
  }

  void settle(Seconds time) {
    // Not at every row of a table, each of which is for one camera.
    constexpr Seconds kEvery = 0.25;
    if (time >= settled_ + kEvery) {
      settled_ = time;
      for (SeparationMeter& meter : meters_) {
        meter.settle(time);
      }
    }
  }

  // Gives each pair its reports.
  std::vector<CameraComparison> finish(Report& a, Report& b) && {
    for (CameraReport& camera : a.cameras) {
      pairs_[by_a_.at(camera.name)].a = std::move(camera);
    }
    for (CameraReport& camera : b.cameras) {
      pairs_[by_b_.at(camera.name)].b = std::move(camera);
    }
    for (std::size_t at = 0; at < pairs_.size(); ++at) {
      CameraComparison& pair = pairs_[at];
      pair.apart =
          std::move(meters_[at]).finish(b_leads_ ? pair.b : pair.a, b_leads_ ? pair.a : pair.b);
    }
    return std::move(pairs_);
  }

 private:
  bool b_leads_;  // A table's rows are where a log is read.
  std::vector<CameraComparison> pairs_;
  std::vector<SeparationMeter> meters_;  // By pair.
  std::map<std::string, std::size_t> by_a_;
  std::map<std::string, std::size_t> by_b_;
  Seconds settled_ = 0;
};

Result<> read_side_by_side(MeasuredTake& a, MeasuredTake& b, CameraPairs& pairs, Seconds duration,
                           const ReportProgress& progress) {
  const MeasuredTake::PoseListener add_a = std::bind_front(&CameraPairs::add, &pairs, false);
  const MeasuredTake::PoseListener add_b = std::bind_front(&CameraPairs::add, &pairs, true);
  Seconds reached_a = -kUnlimited;
  Seconds reached_b = -kUnlimited;
  while (std::min(reached_a, reached_b) < kUnlimited) {
    const bool is_turn_of_a = reached_a <= reached_b;
    MeasuredTake& take = is_turn_of_a ? a : b;
    const Result<bool> more = take.advance(is_turn_of_a ? add_a : add_b);
    CAMRIG_TRY(more);
    (is_turn_of_a ? reached_a : reached_b) = *more ? take.reached() : kUnlimited;
    const Seconds reached = std::min(reached_a, reached_b);
    pairs.settle(reached);
    CAMRIG_TRY(progress(duration > 0 ? std::clamp(reached / duration, 0.0, 1.0) : 1));
  }
  return {};
}

// Like poses can still differ in their cuts, in how long they last, or in what they have to show.
// The last cannot be told from a table, nor for a while after a gap.
bool are_alike(const CameraComparison& pair, const Comparison& whole, bool is_exact) {
  const Seconds tick = 1.0 / std::max(std::min(whole.rate_a, whole.rate_b), 1U);
  const auto agrees = [&](const Measure& measure) {
    const std::optional<double> a = measure.of(pair.a);
    const std::optional<double> b = measure.of(pair.b);
    if (is_exact) {
      return a == b;
    }
    const bool is_length = measure.topic == Topic::Shots && measure.unit == "s";
    return !is_length || !a || !b || std::abs(*a - *b) <= 2.5 * tick;
  };
  return !pair.apart.first && pair.apart.distance_rms && pair.a.cuts == pair.b.cuts &&
         !pair.stays_differ && std::ranges::all_of(all_measures(), agrees);
}

std::vector<Hole> holes_within(std::vector<Hole> holes, ActionSpan span) {
  std::erase_if(holes, [&](const Hole& hole) {
    return hole.to <= span.from + kTableRounding || hole.from > span.to + kTableRounding;
  });
  return holes;
}

// From the first to the last instant at which any pair is compared.
ActionSpan extent_of(const std::vector<CameraComparison>& pairs, Seconds duration) {
  ActionSpan extent{kUnlimited, -kUnlimited};
  for (const CameraComparison& pair : pairs) {
    if (!pair.spans.empty()) {
      extent = {std::min(extent.from, pair.spans.front().from),
                std::max(extent.to, pair.spans.back().to)};
    }
  }
  return extent.from <= extent.to ? extent : ActionSpan{0, duration};
}

}  // namespace

bool Comparison::same() const {
  return only_a.empty() && only_b.empty() && holes_a.size() == holes_b.size() &&
         std::ranges::all_of(cameras, &CameraComparison::same);
}

Result<Comparison> compare_takes(MeasuredTake& a, MeasuredTake& b, const ComparisonSetup& setup,
                                 const ReportProgress& progress) {
  const Coverages in_a = cameras_within(a, setup.duration);
  const Coverages in_b = cameras_within(b, setup.duration);
  NameSet only_a = names_covered(in_a);
  NameSet only_b = names_covered(in_b);
  CameraPairs pairs(in_a, in_b, setup);
  if (pairs.all().empty()) {
    const auto listed = [](const NameSet& names) {
      return names.empty() ? std::string("no poses there") : some_of(names);
    };
    return invalid("no camera is in both: the first has {}, and the second {}{}", listed(only_a),
                   listed(only_b),
                   only_a.contains(kUnnamedCamera) || only_b.contains(kUnnamedCamera)
                       ? ". --camera says which one a table with no names is of"
                       : "");
  }
  for (const CameraComparison& pair : pairs.all()) {
    a.measure(pair.a.name, pair.spans);
    b.measure(pair.b.name, pair.spans);
    only_a.erase(pair.a.name);
    only_b.erase(pair.b.name);
  }
  CAMRIG_TRY(read_side_by_side(a, b, pairs, setup.duration, progress));
  Result<Report> report_a = a.finish();
  CAMRIG_TRY(report_a);
  Result<Report> report_b = b.finish();
  CAMRIG_TRY(report_b);

  const ActionSpan extent = extent_of(pairs.all(), setup.duration);
  const ActionSpan asked{std::min(extent.from, 0.0), setup.duration};
  Comparison whole{.origin = report_a->start,
                   .extent = extent,
                   .rate_a = report_a->tick_rate,
                   .rate_b = report_b->tick_rate,
                   .log_read_as_table = setup.a_is_table != setup.b_is_table,
                   .lacks_cuts = setup.lacks_cuts,
                   .cameras = std::move(pairs).finish(*report_a, *report_b),
                   .only_a = {only_a.begin(), only_a.end()},
                   .only_b = {only_b.begin(), only_b.end()},
                   .holes_a = holes_within(report_a->holes, asked),
                   .holes_b = holes_within(report_b->holes, asked)};
  const bool is_exact = !setup.a_is_table && !setup.b_is_table &&
                        std::ranges::all_of(report_a->holes, &Hole::is_stall) &&
                        std::ranges::all_of(report_b->holes, &Hole::is_stall);
  for (CameraComparison& pair : whole.cameras) {
    pair.same = are_alike(pair, whole, is_exact);
  }
  return whole;
}

}  // namespace camrig
