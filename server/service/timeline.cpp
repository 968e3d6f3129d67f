#include "service/timeline.h"

#include <algorithm>

#include "base/limits.h"
#include "camrig/v1/camrig.pb.h"
#include "wire/commands.h"
#include "wire/poses.h"

namespace camrig {
namespace {

template <typename Mark>
std::span<const Mark> marks_from(std::span<const Mark> marks, Seconds from) {
  return {std::ranges::lower_bound(marks, from, {}, &Mark::time), marks.end()};
}

template <typename Mark>
std::span<const Mark> marks_before(std::span<const Mark> marks, Seconds end) {
  return {marks.begin(), std::ranges::lower_bound(marks, end, {}, &Mark::time)};
}

// The time of the first that does not fit a page.
template <typename Mark>
Seconds page_end(std::span<const Mark> marks) {
  if (marks.size() <= limits::kTimelineMarks) {
    return kUnlimited;
  }
  const auto later = std::ranges::upper_bound(marks, marks.front().time, {}, &Mark::time);
  return later == marks.end() ? kUnlimited
                              : std::max(later->time, marks[limits::kTimelineMarks].time);
}

void write_event_mark(Event event, Frame frame, v1::Event& out) {
  if (event.position) {
    event.position = frame.point_out(*event.position) + 0.0;
  }
  const Seconds time = event.time;
  out = std::move(*to_message(AddEvent{.event = std::move(event), .time = time}).mutable_event());
}

}  // namespace

Timeline recent_timeline(TimeSpan span, std::span<const CutMark> cuts, const Events& events) {
  // A camera that is made as the room opens starts at a time below 0.
  const Seconds from = span.start > 0 ? span.start : -kUnlimited;
  return {.span = span, .cuts = marks_from(cuts, from), .events = events.between(from, span.end)};
}

void write_timeline_page(const Timeline& timeline, Seconds from, Frame frame, v1::Timeline& out) {
  out.set_start(timeline.span.start);
  out.set_end(timeline.span.end);
  const std::span<const CutMark> cuts = marks_from(timeline.cuts, from);
  const std::span<const Event> events = marks_from(timeline.events, from);
  const Seconds end = std::min(page_end(cuts), page_end(events));
  for (const CutMark& cut : marks_before(cuts, end)) {
    v1::Cut& written = *out.add_cuts();
    written.set_time(cut.time);
    if (cut.direction) {
      write_direction(*cut.direction, *written.mutable_direction());
    }
  }
  for (const Event& event : marks_before(events, end)) {
    write_event_mark(event, frame, *out.add_events());
  }
  if (end != kUnlimited) {
    out.set_more_from(end);
  }
  for (const TimeSpan& gap : timeline.gaps) {
    v1::Span& written = *out.add_gaps();
    written.set_start(gap.start);
    written.set_end(gap.end);
  }
  if (timeline.unix_time) {
    out.set_unix_time(*timeline.unix_time);
  }
}

}  // namespace camrig
