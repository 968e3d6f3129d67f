#include "cli/live/replay_listing.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "camrig/v1/camrig.pb.h"
#include "cli/listing.h"
#include "cli/logs/log_clock.h"

namespace camrig {
namespace {

struct ListedMark {
  Seconds time = 0;
  std::string what;
  std::string details;
};

std::string listed_shot(const v1::Direction& shot) {
  const std::string parties = listed_parties(shot.subject(), shot.other());
  return fmt::format(
      "to {}{}{} ({}{}{})",
      shot.source().empty() ? "its own " + printable(shot.framing()) : printable(shot.source()),
      parties.empty() ? "" : ", on ", parties,
      lower_case(v1::Direction::Reason_Name(shot.reason())), shot.event().empty() ? "" : " ",
      printable(shot.event()));
}

std::string listed_event(const v1::Event& event) {
  const std::string parties = listed_parties(event.subject(), event.other());
  return printable(event.kind()) + (parties.empty() ? "" : ": ") + parties;
}

std::vector<ListedMark> listed_marks(const v1::Timeline& timeline) {
  std::vector<ListedMark> marks;
  for (const v1::Cut& cut : timeline.cuts()) {
    marks.push_back({cut.time(), "cut", cut.has_direction() ? listed_shot(cut.direction()) : ""});
  }
  for (const v1::Event& event : timeline.events()) {
    marks.push_back({event.time(), "event", listed_event(event)});
  }
  for (const v1::Span& gap : timeline.gaps()) {
    marks.push_back({gap.start(), "gap", fmt::format("not recorded until {:.3f}", gap.end())});
  }
  std::ranges::stable_sort(marks, {}, &ListedMark::time);
  return marks;
}

}  // namespace

std::string listed_parties(const std::string& subject, const std::string& other) {
  return printable(subject) + (subject.empty() || other.empty() ? "" : ", ") + printable(other);
}

std::string playhead_text(const v1::Pose& pose) {
  if (!pose.replay()) {
    return fmt::format("live at {:.2f} s", pose.time());
  }
  return fmt::format("replay at {:.2f} s, {}", pose.time(), speed_text(pose.rate()));
}

std::string speed_text(double rate) {
  return rate == 0 ? "frozen" : fmt::format("speed {:.3g}", rate);
}

std::string playback_text(const v1::Playback& playback) {
  return fmt::format("log {} at {:.3f} s of {:.3f} to {:.3f} s, speed {:g}{}",
                     playback.paused() ? "paused" : "playing", playback.time(), playback.start(),
                     playback.end(), playback.speed(), playback.loop() ? ", looping" : "");
}

std::string to_listing(const v1::Timeline& timeline, std::uint32_t tick_rate, bool is_log) {
  const LogClock clock = LogClock::of(timeline, tick_rate);
  std::vector<ListingRow> rows{{"TIME", is_log ? "CLOCK" : "AGO", "WHAT", "DETAILS"}};
  for (const ListedMark& mark : listed_marks(timeline)) {
    rows.push_back({fmt::format("{:.3f}", mark.time),
                    is_log ? wall_clock_near(clock.origin(), mark.time)
                           : fmt::format("{:.1f} s", timeline.end() - mark.time),
                    mark.what, mark.details});
  }
  if (is_log && !has_wall_clock(clock.origin())) {
    for (ListingRow& row : rows) {
      row.erase(row.begin() + 1);
    }
  }
  return fmt::format("{} {}\n\n{}", is_log ? "log" : "history",
                     span_text(clock.origin(), clock.span()),
                     rows.size() == 1 ? "no cuts or events\n" : aligned_listing(rows));
}

}  // namespace camrig
