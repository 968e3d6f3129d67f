#pragma once

#include <optional>
#include <span>

#include "math/frame.h"
#include "service/cut_lists.h"
#include "world/events.h"

namespace camrig::v1 {
class Timeline;
}

namespace camrig {

struct TimeSpan {
  Seconds start = 0;
  Seconds end = 0;
};

// A view of what there is to replay. `Timeline` in camrig.proto explains each field.
struct Timeline {
  TimeSpan span;
  std::span<const CutMark> cuts;
  std::span<const Event> events;
  std::span<const TimeSpan> gaps;
  std::optional<Seconds> unix_time;
};

// What lies in the `span` of a running room's history.
Timeline recent_timeline(TimeSpan span, std::span<const CutMark> cuts, const Events& events);

// As many of the cuts and events at or after `from` as go in one reply. Those of one instant are
// never parted, so that the pages neither repeat nor lose any.
void write_timeline_page(const Timeline& timeline, Seconds from, Frame frame, v1::Timeline& out);

}  // namespace camrig
