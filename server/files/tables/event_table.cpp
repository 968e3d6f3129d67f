#include "files/tables/event_table.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "files/tables/cells.h"
#include "files/tables/table.h"
#include "files/tables/track_columns.h"
#include "files/text_file.h"
#include "files/track_feeder.h"
#include "room/checks.h"

namespace camrig {
namespace {

// Indices into the schema's roles.
constexpr std::size_t kEventTime = 0;
constexpr std::size_t kEventKind = 1;
constexpr std::size_t kEventSubject = 2;
constexpr std::size_t kEventOther = 3;
constexpr std::size_t kEventPriority = 4;
constexpr std::size_t kEventImpulse = 5;
constexpr std::size_t kEventX = 6;  // Then y and z.

constexpr std::string_view kUnnamedKind = "event";
constexpr std::size_t kUnusedColumnsNamed = 8;

// What the numbers in the time column count.
struct EventClock {
  double per_second = 1;
  bool frames_in_doubt = false;  // --rate makes them frames, but the heading does not say so.
};

// Tracks that count frames often come with events in seconds, so a heading outranks --rate.
EventClock event_clock(const Table& table, const TableOptions& options) {
  const double per_second = table.times_per_second(kEventTime, options);
  if (!options.frame_numbers) {
    return {.per_second = per_second};
  }
  if (const auto stated = parse_time_unit(table.unit(kEventTime))) {
    return {.per_second = *stated};
  }
  const auto says_frames = [](std::string_view word) {
    return word.starts_with("frame") || word.starts_with("tick");
  };
  return {.per_second = per_second,
          .frames_in_doubt =
              !says_frames(table.key(kEventTime)) && !says_frames(table.unit(kEventTime))};
}

Result<> check_whole_frame(std::string_view cell, const EventClock& clock) {
  const double number = parse_number(cell).value_or(0);
  if (clock.frames_in_doubt && number != std::floor(number)) {
    return invalid_field("time",
                         "{} has a fraction, but --rate {:g} makes it a frame number. Head the "
                         "column 'time [s]' if it is in seconds, or 'frame' if it counts frames",
                         quote(cell), clock.per_second);
  }
  return {};
}

// A kind or party that was not found may be under a heading that this program does not know.
std::string note_on_unused_columns(const Table& table, const TableSchema& schema) {
  std::vector<std::string_view> lacking;
  for (const std::size_t role : {kEventKind, kEventSubject, kEventOther}) {
    if (!table.has(role) && !schema.choices.contains(schema.roles[role].name)) {
      lacking.push_back(schema.roles[role].name);
    }
  }
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (const std::string& heading = table.header()[column].text;
        !heading.empty() && !table.uses(column)) {
      unused.push_back(quote(heading));
    }
  }
  if (lacking.empty() || unused.empty()) {
    return {};
  }
  if (unused.size() > kUnusedColumnsNamed) {
    const std::size_t more = unused.size() - kUnusedColumnsNamed;
    unused.resize(kUnusedColumnsNamed);
    unused.push_back(fmt::format("and {} more", more));
  }
  return fmt::format(
      "; no column was found for {}, and {} went unused: choose with --event-columns {}=NAME",
      either_of(lacking), fmt::join(unused, ", "), lacking.front());
}

Result<> check_event_columns(const Table& table, const TableOptions& options) {
  if (!table.has(kEventTime)) {
    return invalid("--event-columns time must name a column");
  }
  if (!table.has(kEventKind) && !table.has(kEventSubject) && !table.has(kEventOther) &&
      !options.event_columns.contains("kind")) {
    return invalid(
        "cannot tell which column is kind, subject or other; say so, as in --event-columns "
        "kind={}{}{}",
        table.header().empty() ? "NUMBER" : "NAME",
        table.header().empty() ? "" : "\nThe columns are ", list_columns(table.header()));
  }
  const TableSchema schema = event_schema(options);
  std::vector<std::string_view> absent;
  for (std::size_t role = kEventSubject; role < kEventX; ++role) {
    if (!table.has(role) && !schema.choices.contains(schema.roles[role].name)) {
      absent.push_back(schema.roles[role].name);
    }
  }
  // These are optional, so a misspelt one would otherwise do nothing in silence.
  if (const std::string misspelt = table.misspelling_of(absent); !misspelt.empty()) {
    return invalid("an event has no {} Say which column that is, or none, with --event-columns",
                   misspelt);
  }
  return track_columns::check_length_units(table, kEventX, options);
}

// None unless the table has a column for each horizontal axis.
Result<std::optional<Vec3>> read_event_position(Table& table, const TableOptions& options) {
  const Vec3 up = options.frame.direction_out(kUp);
  for (int axis = 0; axis < 3; ++axis) {
    if (up[axis] == 0 && !table.has(kEventX + axis)) {
      return std::nullopt;
    }
  }
  return track_columns::read_position(table, kEventX, options).map([](const auto& place) {
    return place ? std::optional(place->position) : std::nullopt;
  });
}

// None if the row has no time or no kind.
Result<std::optional<Event>> read_event_row(Table& table, const EventClock& clock,
                                            const TableOptions& options) {
  const auto time = table.time(kEventTime, clock.per_second);
  CAMRIG_TRY(time);
  CAMRIG_TRY(check_whole_frame(table.text(kEventTime), clock));
  const std::string_view kind = table.has(kEventKind) ? table.text(kEventKind) : kUnnamedKind;
  if (!*time || kind.empty()) {
    return std::nullopt;
  }
  const auto priority = table.number(kEventPriority);
  CAMRIG_TRY(priority);
  const auto impulse = table.number(kEventImpulse);
  CAMRIG_TRY(impulse);
  const auto position = read_event_position(table, options);
  CAMRIG_TRY(position);
  const auto name = [&](std::size_t role) {
    return is_no_value(table.text(role)) ? std::string() : std::string(table.text(role));
  };
  AddEvent add{.event = {.time = **time / clock.per_second,
                         .kind = std::string(kind),
                         .subject = name(kEventSubject),
                         .other = name(kEventOther),
                         .priority = priority->value_or(1),
                         .impulse = impulse->value_or(0),
                         .position = *position}};
  CAMRIG_TRY(check_values(add));
  return std::move(add.event);
}

}  // namespace

std::span<const Event> EventTable::during(Seconds from, Seconds to) const {
  const auto first = std::ranges::lower_bound(events, from - kSameInstant, {}, &Event::time);
  return {first,
          std::ranges::upper_bound(first, events.end(), to + kSameInstant, {}, &Event::time)};
}

TableSchema event_schema(const TableOptions& options) {
  return {
      .roles = {time_role(options),
                {.name = "kind", .headings = {"kind", "event", "type", "eventtype"}, .text = true},
                {.name = "subject",
                 .headings = {"subject", "subjectname", "subjectid", "attacker", "attackername",
                              "attackerid", "killer", "killername", "killerid", "actor",
                              "actorname", "actorid", "player", "playername", "playerid"},
                 .text = true},
                {.name = "other",
                 .headings = {"other", "othername", "otherid", "victim", "victimname", "victimid",
                              "killed", "killedname", "killedid", "target", "targetname",
                              "targetid"},
                 .text = true},
                {.name = "priority"},
                {.name = "impulse"},
                track_columns::position_role(0, false),
                track_columns::position_role(1, false),
                track_columns::position_role(2, false)},
      .usual_orders = {{kEventTime, kEventKind},
                       {kEventTime, kEventKind, kEventSubject},
                       {kEventTime, kEventKind, kEventSubject, kEventOther},
                       {kEventTime, kEventKind, kEventSubject, kEventOther, kEventPriority}},
      .option = "--event-columns",
      .choices = options.event_columns,
      .time_near = options.time_near};
}

Result<EventTable> load_events(const std::string& path, const TableOptions& options) {
  const auto text = read_text(path, limits::kTableBytes);
  CAMRIG_TRY(text);
  return parse_events(*text, source_name_of(path), options);
}

Result<EventTable> parse_events(std::string_view text, std::string_view source_name,
                                const TableOptions& options) {
  const TableSchema schema = event_schema(options);
  auto table = Table::open(text, source_name, schema);
  CAMRIG_TRY(table);
  if (const Result<> checked = check_event_columns(*table, options); !checked) {
    return table->at_header(checked.error());
  }
  const EventClock clock = event_clock(*table, options);
  EventTable read{.source_name = std::string(source_name),
                  .column_notes = note_on_unused_columns(*table, schema)};
  bool took_frames = false;
  const auto read_row = [&]() -> Result<> {
    auto row = read_event_row(*table, clock, options);
    CAMRIG_TRY(row);
    took_frames = took_frames || (clock.frames_in_doubt && parse_number(table->text(kEventTime)));
    std::optional<Event>& event = *row;
    if (!event) {
      ++read.incomplete_rows;
    } else if (read.events.size() == limits::kTableEvents) {
      return fail(ErrorCode::ResourceExhausted, "the table has more than the limit of {} events",
                  limits::kTableEvents);
    } else {
      read.events.push_back(std::move(*event));
    }
    return {};
  };
  CAMRIG_TRY(table->for_each_row(read_row));
  if (read.events.empty()) {
    return invalid("{} has no complete row: each lacks its time or kind", source_name);
  }
  if (took_frames) {
    read.column_notes += "; times taken as frame numbers, unless the heading is 'time [s]'";
  }
  read.comment_lines = table->comments_among_rows();
  std::ranges::stable_sort(read.events, {}, &Event::time);
  return read;
}

}  // namespace camrig
