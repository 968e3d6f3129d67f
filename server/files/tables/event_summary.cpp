#include "files/tables/event_summary.h"

#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "files/cast.h"
#include "files/text_file.h"

namespace camrig {
namespace {

std::string note_on_parties(std::span<const Event> events, std::span<const std::string> targets) {
  const NameSet known(targets.begin(), targets.end());
  std::set<std::string_view> unknown;
  bool names_any = false;
  for (const Event& event : events) {
    for (const std::string* name : {&event.subject, &event.other}) {
      names_any = names_any || !name->empty();
      if (!name->empty() && !known.contains(*name)) {
        unknown.insert(*name);
      }
    }
  }
  if (unknown.empty()) {
    return names_any ? "" : "; none has a subject or other";
  }
  const std::string_view first = *unknown.begin();
  return fmt::format(
      "; warning: there is no target {}{}{}", quote(first),
      unknown.size() > 1 ? fmt::format(", nor {}", counted(unknown.size() - 1, "other name")) : "",
      hint_on_name(first, known));
}

}  // namespace

Result<std::string> summarise_events(const EventTable& table, Seconds from, Seconds to,
                                     std::span<const std::string> targets) {
  const std::span<const Event> used = table.during(from, to);
  if (used.empty()) {
    return invalid(
        "{} has no event from {:.3f} to {:.3f} s: its own run from {:.3f} to {:.3f} s. They must "
        "be on the same clock as the tracks{}",
        table.source_name, from, to, table.events.front().time, table.events.back().time,
        table.column_notes);
  }
  std::string text = fmt::format("{}: {}", table.source_name, counted(used.size(), "event"));
  const Seconds first = used.front().time;
  const Seconds last = used.back().time;
  text += first == last ? fmt::format(" at {:.3f} s", first)
                        : fmt::format(" from {:.3f} to {:.3f} s", first, last);
  const auto note = [&](std::size_t count, std::string_view noun, std::string_view cause) {
    if (count > 0) {
      text += fmt::format("; {} left out for {}", counted(count, noun), cause);
    }
  };
  note(table.events.size() - used.size(), "event",
       fmt::format("lying outside {:.3f} to {:.3f} s", from, to));
  note(table.incomplete_rows, "row", "a missing value");
  note(table.comment_lines, "line", "starting with #");
  return text + table.column_notes + note_on_parties(used, targets);
}

}  // namespace camrig
