#include "cli/filming/table_options.h"

#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/text.h"
#include "cli/common_options.h"
#include "files/tables/cells.h"
#include "files/tables/event_table.h"
#include "files/tables/track_columns.h"

namespace camrig {
namespace {

using ReadTableOption = Result<> (*)(const std::string& text, TableOptions& options);

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> parts = CLI::detail::split(text, ',');
  for (std::string& part : parts) {
    CLI::detail::trim(part);
  }
  return parts;
}

Result<> read_choices(const std::string& text, const TableSchema& schema, ColumnChoices& choices) {
  std::vector<std::string_view> roles;
  roles.reserve(schema.roles.size());
  for (const ColumnRole& role : schema.roles) {
    roles.push_back(role.name);
  }
  for (const std::string& pair : comma_separated(text)) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      return invalid("{} must be ROLE=COLUMN, as time=Timestamp or x=3 is", quote(pair));
    }
    const std::string role = lower_case(pair.substr(0, equals));
    if (std::ranges::find(roles, role) == roles.end()) {
      return invalid("the left of {} must be {}", quote(pair), either_of(roles));
    }
    if (!choices.emplace(role, pair.substr(equals + 1)).second) {
      return invalid("{} is given twice", role);
    }
  }
  return {};
}

Result<> read_columns(const std::string& text, TableOptions& options) {
  return read_choices(text, track_columns::schema(options), options.columns);
}

Result<> read_event_columns(const std::string& text, TableOptions& options) {
  return read_choices(text, event_schema(options), options.event_columns);
}

Result<> read_time_unit(const std::string& text, TableOptions& options) {
  options.times_per_second = parse_time_unit(text);
  return options.times_per_second ? Result<>()
                                  : invalid("must be s, ms, us or ns, not {}", quote(text));
}

Result<> read_rate(const std::string& text, TableOptions& options) {
  options.times_per_second = parse_rate(text);
  options.frame_numbers = true;
  return options.times_per_second > 0
             ? Result<>()
             : invalid("must be a number or ratio above 0, not {}", quote(text));
}

Result<> read_scale(const std::string& text, TableOptions& options) {
  const std::vector<std::string> parts = comma_separated(text);
  const bool counted = parts.size() == 1 || parts.size() == 3;
  for (int axis = 0; axis < 3; ++axis) {
    options.scale[axis] = counted ? parse_number(parts[axis % parts.size()]).value_or(0) : 0;
    if (options.scale[axis] == 0) {
      return invalid("must be one number or three, as 1.05,0.68,1 is, and none 0; not {}",
                     quote(text));
    }
  }
  return {};
}

Result<> read_missing(const std::string& text, TableOptions& options) {
  options.missing = parse_number(text);
  // Words such as NaN mean "no value" in any table.
  return options.missing || is_no_value(text) ? Result<>()
                                              : invalid("must be a number, not {}", quote(text));
}

template <std::optional<Vec3> TableOptions::* Axis>
Result<> read_axis(const std::string& text, TableOptions& options) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const std::string letter = lower_case(text.substr(has_sign ? 1 : 0));
  if (letter != "x" && letter != "y" && letter != "z") {
    return invalid("must be x, y, z, -x, -y or -z, not {}", quote(text));
  }
  Vec3 direction{};
  direction[letter.front() - 'x'] = text.starts_with('-') ? -1 : 1;
  options.*Axis = direction;
  return {};
}

}  // namespace

void add_table_options(CLI::App& command, TableOptions& options) {
  const auto add = [&](const std::string& name, const std::string& type, ReadTableOption read,
                       const std::string& help) {
    const auto read_each = [name, read, &options](const CLI::results_t& texts) {
      for (const std::string& text : texts) {
        if (const Result<> outcome = read(text, options); !outcome) {
          throw CLI::ValidationError(name, outcome.error().message);
        }
      }
      return true;
    };
    return command.add_option(name, read_each, help)->type_name(type)->group("Table options");
  };
  add("--columns", "ROLE=COLUMN,...", read_columns,
      "Which column, by name or number, is time, id, x, y, z, qx, qy, qz, qw, yaw, teleport or "
      "interest")
      ->take_all();
  add("--event-columns", "ROLE=COLUMN,...", read_event_columns,
      "The same for --events: time, kind, subject, other, priority, impulse, x, y or z")
      ->take_all();
  CLI::Option* const unit =
      add("--time-unit", "UNIT", read_time_unit, "The unit of time: s (the default), ms, us or ns");
  add("--rate", "HZ", read_rate, "Time is a frame number, at this many a second")->excludes(unit);
  add_frame_option(command, options.frame)->group("Table options");
  add("--scale", "S|X,Y,Z", read_scale, "Multiply positions by this as they are read");
  add("--missing", "NUMBER", read_missing, "A row with this as its x, y and z has no position");
  add("--forward", "AXIS", read_axis<&TableOptions::forward>,
      "The way that an unrotated body faces, such as +x, if not as the frame does");
  add("--up", "AXIS", read_axis<&TableOptions::up>,
      "The top of an unrotated body, such as -y, if not the frame's up");
}

}  // namespace camrig
