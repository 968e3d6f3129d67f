#include "report/edit_meters.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "files/track_feeder.h"

namespace camrig {
namespace {

// A victim's track ends with its last sample, which may be a little before the event that ends it.
constexpr Seconds kVictimGrace = 0.25;

}  // namespace

void ShotMeter::observe(const Pose& pose, CameraReport& report) {
  const bool follows = !std::exchange(interrupted_, false) && report.shots > 0;
  std::optional<ShotStart> start = spotter_.next(pose);
  if (follows) {
    now_ = pose.time;
  }
  if (start && report.shots > 0) {
    end_shot(start_was_seen_ && follows, report);
  }
  now_ = pose.time;
  if (!start) {
    return;
  }
  start_was_seen_ = follows;
  start_ = start->time = now_;
  if (report.shots++ <= limits::kReportCutTimes) {
    report.shot_list.push_back({.start = std::move(*start)});
  }
}

void ShotMeter::finish(CameraReport& report) {
  end_shot(false, report);
  report.shot_first = report.shot_list.front().length;
  if (whole_shots_ > 0) {
    report.shot_mean = whole_seconds_ / static_cast<double>(whole_shots_);
  }
}

void ShotMeter::end_shot(bool whole, CameraReport& report) {
  // A difference of two ticks' times is not exact, and a shot of 2 s must pass a threshold of 2.
  const Seconds length = std::round((now_ - start_) * 1e9) / 1e9;
  report.shot_last = length;
  report.shot_max = std::max(report.shot_max, length);
  if (whole) {
    report.shot_min = std::min(report.shot_min.value_or(length), length);
    whole_seconds_ += length;
    ++whole_shots_;
  }
  if (report.shots == report.shot_list.size()) {
    report.shot_list.back().length = length;
    report.shot_list.back().whole = whole;
  }
}

EventMeter::EventMeter(std::span<const Event> events, Seconds dt)
    : events_(events), dt_(dt), catches_(events.size()) {}

void EventMeter::observe(const Sight& sight, Seconds time) {
  const Seconds until = time + dt_ - kSameInstant;
  // A camera that had no pose within a tick of the instant has missed it.
  const auto is_now = [&](Seconds instant) {
    return std::max(instant, 0.0) > time - dt_ + kSameInstant;
  };
  for (; next_ahead_ < events_.size() && events_[next_ahead_].time - kCatchLead < until;
       ++next_ahead_) {
    const Event& event = events_[next_ahead_];
    if (is_now(event.time - kCatchLead)) {
      const bool subject = sight.shows(event.subject, 0);
      const bool other = sight.shows(event.other, 0);
      catches_[next_ahead_].caught = subject || other;
      catches_[next_ahead_].both =
          (subject || event.subject.empty()) && (other || event.other.empty());
    }
  }
  for (; next_at_moment_ < events_.size() && events_[next_at_moment_].time < until;
       ++next_at_moment_) {
    const Event& event = events_[next_at_moment_];
    catches_[next_at_moment_].at_moment =
        is_now(event.time) &&
        (sight.shows(event.subject, kVictimGrace) || sight.shows(event.other, kVictimGrace));
  }
}

void EventMeter::finish(CameraReport& report) && {
  if (events_.empty()) {
    return;
  }
  const auto count = [&](bool EventCatch::* flag) {
    return static_cast<std::uint64_t>(std::ranges::count(catches_, true, flag));
  };
  report.events = events_.size();
  report.events_caught = count(&EventCatch::caught);
  report.events_both = count(&EventCatch::both);
  report.events_at_moment = count(&EventCatch::at_moment);
  catches_.resize(std::min(catches_.size(), limits::kReportEvents));
  report.catches = std::move(catches_);
}

}  // namespace camrig
