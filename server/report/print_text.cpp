#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "report/measures.h"
#include "report/print.h"

namespace camrig {
namespace {

// In columns of a terminal, by the same estimate that fmt pads with.
std::size_t display_width(const std::string& cell) {
  const std::size_t room = 2 * cell.size();
  return room - (fmt::formatted_size("{:{}}", cell, room) - cell.size());
}

std::string text_table(const Report& report, std::span<const Measure> measures) {
  std::vector<TextRow> rows{TextRow{"camera", "rig"}, TextRow(kNameColumns)};
  for (const Measure& measure : measures) {
    rows[0].emplace_back(measure.label);
    rows[1].emplace_back(measure.unit);
  }
  if (std::ranges::all_of(rows[1], &std::string::empty)) {
    rows.pop_back();
  }
  for (const CameraReport& camera : report.cameras) {
    TextRow& row = rows.emplace_back(TextRow{camera.name, camera.rig});
    for (const Measure& measure : measures) {
      row.push_back(measure.figure(camera));
    }
  }
  return aligned(rows);
}

// `times` are the first of `count`.
std::string times_in_words(std::vector<Seconds> times, std::uint64_t count, Seconds start) {
  constexpr std::size_t kListed = 12;
  times.resize(std::min(kListed, times.size()));
  for (Seconds& time : times) {
    time += start;
  }
  const std::uint64_t unlisted = count - times.size();
  return fmt::format("{:.3f} s{}", fmt::join(times, ", "),
                     unlisted > 0 ? fmt::format(" and {} more", unlisted) : "");
}

std::string note_on_misses(const Report& report, const CameraReport& camera) {
  std::vector<Seconds> times;
  for (std::size_t at = 0; at < camera.catches.size(); ++at) {
    if (!camera.catches[at].caught) {
      times.push_back(report.events[at].time);
    }
  }
  const std::uint64_t missed = camera.events.value_or(0) - camera.events_caught.value_or(0);
  return times.empty()
             ? ""
             : fmt::format("{} misses the event{} at {}\n", camera.name, missed == 1 ? "" : "s",
                           times_in_words(times, missed, report.start));
}

}  // namespace

std::string aligned(const std::vector<TextRow>& rows, std::size_t name_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], display_width(row[at]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += at < name_columns ? fmt::format("{:<{}}  ", row[at], widths[at])
                                : fmt::format("{:>{}}  ", row[at], widths[at]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string cuts_in_words(const CameraReport& camera, Seconds start) {
  return times_in_words(camera.cut_times, camera.cuts, start);
}

std::string holes_in_words(const std::vector<Hole>& holes, Seconds start) {
  constexpr std::size_t kListed = 6;
  std::vector<std::string> parts;
  for (const Hole& hole : std::span(holes).first(std::min(kListed, holes.size()))) {
    parts.push_back(fmt::format("a {} from {:.3f} to {:.3f} s", hole.is_stall ? "stall" : "gap",
                                start + hole.from, start + hole.to));
  }
  if (holes.size() > kListed) {
    parts.push_back(fmt::format("{} more", holes.size() - kListed));
  }
  return fmt::to_string(fmt::join(parts, " and "));
}

std::string report_text(const Report& report) {
  std::vector<std::string> parts;
  for (const std::vector<Measure>& measures : tables_of(report)) {
    parts.push_back(text_table(report, measures));
  }
  std::string notes;
  if (!report.holes.empty()) {
    notes = fmt::format("Left out: {}\n", holes_in_words(report.holes, report.start));
  }
  for (const CameraReport& camera : report.cameras) {
    if (camera.cuts > 0) {
      notes += fmt::format("{} cuts at {}\n", camera.name, cuts_in_words(camera, report.start));
    }
    notes += note_on_misses(report, camera);
  }
  if (!notes.empty()) {
    parts.push_back(notes);
  }
  return fmt::to_string(fmt::join(parts, "\n"));
}

}  // namespace camrig
