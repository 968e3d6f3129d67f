#include "camera/group_heading.h"

#include <algorithm>

#include "math/rotation.h"

namespace camrig {

void GroupHeading::extend(Seconds time, const Vec3& facing, bool cut) {
  constexpr double kUsualRate = to_radians(360);
  constexpr double kLeastDissent = 0.25;
  const Mark last = marks_.empty() ? Mark{time, 0} : marks_.back();
  const Radians wanted = nearest_turn(yaw_of(facing).value_or(last.heading), last.heading);
  const double agreement = glm::dot(facing, facing);
  const Radians most = kUsualRate * agreement * agreement / std::max(1 - agreement, kLeastDissent) *
                       (time - last.time);
  const Radians heading =
      cut ? wanted : std::clamp(wanted, last.heading - most, last.heading + most);
  if (cut) {
    // A hair early, so that a playhead which lands on the cut reads the new side of it.
    constexpr Seconds kHair = 1e-6;
    marks_.insert(marks_.end_index(), {std::max(time - kHair, last.time), last.heading});
    marks_.insert(marks_.end_index(), {marks_.back().time, heading});
  }
  marks_.insert(marks_.end_index(), {time, heading});
}

void GroupHeading::forget_before(Seconds time) {
  while (marks_.size() > 1 && marks_[marks_.begin_index() + 1].time <= time) {
    marks_.pop_front();
  }
}

void GroupHeading::forget_after(Seconds time) {
  const Radians heading = at(time);
  while (!marks_.empty() && marks_.back().time > time) {
    marks_.pop_back();
  }
  marks_.insert(marks_.end_index(), {time, heading});
}

Radians GroupHeading::at(Seconds time) const {
  const std::size_t next =
      marks_.partition_point([time](const Mark& mark) { return mark.time <= time; });
  if (next == marks_.begin_index() || next == marks_.end_index()) {
    return marks_[std::min(next, marks_.end_index() - 1)].heading;
  }
  const Mark& from = marks_[next - 1];
  const Mark& to = marks_[next];
  return from.heading + ((to.heading - from.heading) * (time - from.time) / (to.time - from.time));
}

}  // namespace camrig
