#include "cli/logs/summary_listing.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/listing.h"
#include "cli/logs/log_clock.h"
#include "wire/json_writer.h"

namespace camrig {
namespace {

Seconds summary_time(const Summary& summary, Tick tick) {
  return static_cast<double>(tick) / summary.origin.settings.tick_rate;
}

std::string summary_ticks(const Summary& summary, const std::optional<LogSpan>& whole) {
  if (summary.ticks == 0) {
    return "No ticks\n";
  }
  const bool is_whole =
      whole && whole->first == summary.span.first && whole->last == summary.span.last;
  return fmt::format("{} ticks{}{}\n", summary.ticks, summary.has_poses ? "" : ", without poses",
                     is_whole ? "" : ", " + span_text(summary.origin, summary.span));
}

std::string summary_cameras(const Summary& summary) {
  std::vector<ListingRow> rows{
      {"CAMERA", "RIG", "FROM", "TO", "CUTS", "REPLAYED", "GUESSED", "JERK"}};
  for (const auto& [name, camera] : summary.cameras) {
    rows.push_back({printable(name), fmt::format("{}", fmt::join(camera.rigs, ",")),
                    fmt::format("{:.3f}", camera.first), fmt::format("{:.3f}", camera.last),
                    std::to_string(camera.cuts), fmt::format("{:.1f} s", camera.replayed),
                    fmt::format("{:.1f} s", camera.guessed),
                    fmt::format("{:.2f}", camera.sharpest_jerk)});
  }
  return rows.size() == 1 ? "No cameras\n" : aligned_listing(rows);
}

std::string summary_targets(const Summary& summary) {
  std::vector<ListingRow> rows{{"TARGET", "FROM", "TO", "SAMPLES", "REPEATS", "OUTLIERS",
                                "TELEPORTS", "GAPS", "REORDERED", "DROPPED"}};
  for (const auto& [name, target] : summary.targets) {
    ListingRow row{printable(name), fmt::format("{:.3f}", target.first),
                   fmt::format("{:.3f}", target.last)};
    for (const auto& [unused, count] : kFeedCountFields) {
      row.push_back(target.counts ? std::to_string(*target.counts.*count) : "-");
    }
    rows.push_back(std::move(row));
  }
  return rows.size() == 1 ? "No targets\n" : aligned_listing(rows);
}

// One of a summary's lists, and the headings of its columns. A column with none is left out.
struct RemarkTable {
  std::string_view title;
  Remarks Summary::* remarks;
  std::string_view name;
  std::string_view size;
  std::string_view kind;
  std::string_view words;
  // In JSON.
  std::string_view name_key;
  std::string_view size_key;
  std::string_view kind_key;
  std::string_view words_key;
};

constexpr std::array<RemarkTable, 5> kRemarkTables{{
    {"faults", &Summary::faults, "", "", "FAULT", "WHAT", "name", "length", "kind", "text"},
    {"changes", &Summary::changes, "", "", "", "CHANGE", "camera", "", "kind", "text"},
    {"events", &Summary::events, "SUBJECT", "", "EVENT", "OTHER", "subject", "", "kind", "other"},
    {"cuts", &Summary::cuts, "CAMERA", "", "CAUSE", "WHY", "camera", "", "cause", "why"},
    {"jerks", &Summary::jerks, "CAMERA", "SIZE", "CAUSE", "WHY", "camera", "size", "cause", "why"},
}};

std::string summary_remarks(const Summary& summary, const RemarkTable& table) {
  const Remarks& remarks = summary.*table.remarks;
  if (remarks.count == 0) {
    return fmt::format("No {}\n", table.title);
  }
  const std::array<std::string_view, 6> headings{
      "TIME",     has_wall_clock(summary.origin) ? "CLOCK" : "", table.name, table.size, table.kind,
      table.words};
  std::vector<ListingRow> rows;
  const auto add_row = [&](const std::array<std::string_view, 6>& cells) {
    ListingRow& row = rows.emplace_back();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!headings.at(column).empty()) {
        row.emplace_back(cells.at(column));
      }
    }
  };
  add_row(headings);
  for (const Remark& remark : remarks.listed) {
    const std::string clock = wall_clock_near(summary.origin, remark.time);
    add_row({fmt::format("{:.3f}", remark.time),
             clock.substr(clock.find('T') + 1, sizeof("12:03:00.250") - 1), printable(remark.name),
             fmt::format("{:.2f}", remark.size), printable(remark.kind), remark.words});
  }
  const std::uint64_t left_out = remarks.count - remarks.listed.size();
  const std::string_view title =
      table.title.substr(0, table.title.size() - (remarks.count == 1 ? 1 : 0));
  return fmt::format("{} {}{}\n{}", remarks.count, title,
                     left_out == 0 ? "" : fmt::format(", of which --rows leaves out {}", left_out),
                     aligned_listing(rows));
}

void write_summary_cameras(const Summary& summary, JsonWriter& json) {
  json.open("cameras", '[');
  for (const auto& [name, camera] : summary.cameras) {
    json.open("", '{');
    json.text("name", name);
    json.open("rigs", '[');
    for (const std::string_view rig : camera.rigs) {
      json.text("", rig);
    }
    json.close(']');
    json.number("from", camera.first);
    json.number("to", camera.last);
    json.number("poses", camera.poses);
    json.number("cuts", camera.cuts);
    json.number("replayed", camera.replayed);
    json.number("guessed", camera.guessed);
    json.number("jerk", camera.sharpest_jerk);
    json.close('}');
  }
  json.close(']');
}

void write_summary_targets(const Summary& summary, JsonWriter& json) {
  json.open("targets", '[');
  for (const auto& [name, target] : summary.targets) {
    json.open("", '{');
    json.text("name", name);
    json.number("from", target.first);
    json.number("to", target.last);
    if (target.counts) {
      for (const auto& [key, count] : kFeedCountFields) {
        json.number(key, *target.counts.*count);
      }
    }
    json.close('}');
  }
  json.close(']');
}

void write_summary_remarks(const Summary& summary, const RemarkTable& table, JsonWriter& json) {
  const Remarks& remarks = summary.*table.remarks;
  json.open(table.title, '{');
  json.number("count", remarks.count);
  json.open("listed", '[');
  for (const Remark& remark : remarks.listed) {
    json.open("", '{');
    json.number("time", remark.time);
    if (has_wall_clock(summary.origin)) {
      json.text("clock", wall_clock_near(summary.origin, remark.time));
    }
    json.text(table.name_key, remark.name);
    json.text(table.kind_key, remark.kind);
    if (!table.size_key.empty()) {
      json.number(table.size_key, remark.size);
    }
    json.text(table.words_key, remark.words);
    json.close('}');
  }
  json.close(']');
  json.close('}');
}

}  // namespace

std::string log_heading(const LogOrigin& origin, const std::optional<LogSpan>& whole) {
  return fmt::format("Room {}, {} ticks a second, written by camrig {} ({} build)\n{}",
                     quote(origin.room), origin.settings.tick_rate, printable(origin.release),
                     origin.is_this_build() ? "this" : "another",
                     whole ? fmt::format("The log runs {}\n", span_text(origin, *whole)) : "");
}

std::string to_listing(const Summary& summary, const std::optional<LogSpan>& whole) {
  std::string text = fmt::format("{}\n{}\n{}", summary_ticks(summary, whole),
                                 summary_cameras(summary), summary_targets(summary));
  for (const RemarkTable& table : kRemarkTables) {
    text += '\n' + summary_remarks(summary, table);
  }
  return text;
}

std::string to_json(const Summary& summary, std::string_view file) {
  const LogOrigin& origin = summary.origin;
  JsonWriter json;
  json.open("", '{');
  if (!file.empty()) {
    json.text("file", file);
  }
  json.text("room", origin.room);
  json.number("tickRate", origin.settings.tick_rate);
  json.text("serverVersion", origin.release);
  json.text("build", origin.build);
  json.flag("thisBuild", origin.is_this_build());
  json.flag("hasPoses", summary.has_poses);
  json.number("ticks", summary.ticks);
  if (summary.ticks > 0) {
    json.number("from", summary_time(summary, summary.span.first));
    json.number("to", summary_time(summary, summary.span.last));
    if (has_wall_clock(summary.origin)) {
      json.text("fromClock", wall_clock_text(origin, summary.span.first));
      json.text("toClock", wall_clock_text(origin, summary.span.last));
    }
  }
  write_summary_cameras(summary, json);
  write_summary_targets(summary, json);
  for (const RemarkTable& table : kRemarkTables) {
    write_summary_remarks(summary, table, json);
  }
  json.close('}');
  return json.result();
}

}  // namespace camrig
