#include "files/tables/columns.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "base/text.h"
#include "files/tables/cells.h"

namespace camrig {
namespace {

constexpr std::size_t kColumnsListed = 60;

std::vector<std::size_t> columns_where(std::span<const Heading> header, std::string Heading::* part,
                                       std::string_view wanted) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (!wanted.empty() && header[column].*part == wanted) {
      found.push_back(column);
    }
  }
  return found;
}

// The columns whose heading claims the role. More than one is a tie.
std::vector<std::size_t> claimants(const TableSchema& schema, const ColumnRole& role,
                                   std::span<const Heading> header) {
  if (const auto choice = schema.choices.find(role.name); choice != schema.choices.end()) {
    const auto exact = columns_where(header, &Heading::text, choice->second);
    return exact.empty() ? columns_where(header, &Heading::key, Heading(choice->second).key)
                         : exact;
  }
  for (const std::string_view key : role.headings) {
    if (auto found = columns_where(header, &Heading::key, key); !found.empty()) {
      return found;
    }
  }
  return columns_where(header, &Heading::key, Heading(role.name).key);
}

std::optional<std::size_t> column_number(const std::string& choice) {
  std::size_t number = 0;
  const char* const last = std::to_address(choice.end());
  const auto [end, error] = std::from_chars(choice.data(), last, number);
  return error == std::errc{} && end == last ? std::optional(number) : std::nullopt;
}

Result<std::optional<std::size_t>> column_of(const TableSchema& schema, const ColumnRole& role,
                                             std::span<const Heading> header, std::size_t width) {
  const auto choice = schema.choices.find(role.name);
  const bool chosen = choice != schema.choices.end() && !choice->second.empty();
  if (const auto number = chosen ? column_number(choice->second) : std::nullopt) {
    if (*number < 1 || *number > width) {
      return invalid("{} {}={}: columns are numbered from 1 to {}", schema.option, role.name,
                     *number, width);
    }
    return *number - 1;
  }
  const std::vector<std::size_t> found = claimants(schema, role, header);
  if (found.size() > 1) {
    return invalid("columns {} and {} could both be {}", found[0] + 1, found[1] + 1, role.name);
  }
  if (found.empty() && chosen) {
    return invalid("{} {}: no column is named {}", schema.option, role.name, quote(choice->second));
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

// A column that the user chose for one role is not also found, by its heading, for another.
void yield_to_choices(const TableSchema& schema, ColumnMap& columns) {
  for (std::size_t role = 0; role < columns.size(); ++role) {
    if (!schema.choices.contains(schema.roles[role].name) &&
        std::ranges::count(columns, columns[role]) > 1) {
      columns[role].reset();
    }
  }
}

Result<> check_distinct(const TableSchema& schema, const ColumnMap& columns) {
  for (std::size_t role = 0; role < columns.size(); ++role) {
    const std::size_t first = std::ranges::find(columns, columns[role]) - columns.begin();
    if (const std::optional<std::size_t> column = columns[role]; column && first != role) {
      return invalid("{} names column {} as both {} and {}", schema.option, *column + 1,
                     schema.roles[first].name, schema.roles[role].name);
    }
  }
  return {};
}

std::optional<ColumnMap> usual_order(const TableSchema& schema,
                                     std::span<const std::string> first_row) {
  const auto fits = [&](std::size_t role, const std::string& cell) {
    const bool numeric = is_no_value(cell) || parse_number(cell) || parse_date_time(cell);
    return numeric != schema.roles[role].text;
  };
  for (const auto& order : schema.usual_orders) {
    if (std::ranges::equal(order, first_row, fits)) {
      ColumnMap columns(schema.roles.size());
      for (std::size_t column = 0; column < order.size(); ++column) {
        columns[order[column]] = column;
      }
      return columns;
    }
  }
  return std::nullopt;
}

// A heading that holds the role's name at one end, as "WorldPositionX" does, or else a placeholder.
std::string likely_choice(const ColumnRole& role, std::span<const Heading> header) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  };
  for (const bool at_end : {true, false}) {
    for (std::size_t column = 0; column < header.size(); ++column) {
      const Heading& heading = header[column];
      if (at_end ? heading.key.ends_with(role.name) : heading.key.starts_with(role.name)) {
        // A number needs no quoting in a shell.
        return std::ranges::all_of(heading.text, plain) ? printable(heading.text)
                                                        : std::to_string(column + 1);
      }
    }
  }
  return header.empty() ? "NUMBER" : "NAME";
}

Result<> check_required(const TableSchema& schema, const ColumnMap& columns,
                        std::span<const Heading> header) {
  std::vector<std::string_view> lacking;
  std::vector<std::string> to_type;
  std::string_view advice;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const ColumnRole& role = schema.roles[at];
    if (const auto choice = schema.choices.find(role.name); choice != schema.choices.end()) {
      to_type.push_back(fmt::format("{}={}", role.name, printable(choice->second)));
    } else if (role.required && !columns[at]) {
      advice = lacking.empty() ? role.advice : "";
      lacking.push_back(role.name);
      to_type.push_back(fmt::format("{}={}", role.name, likely_choice(role, header)));
    }
  }
  if (lacking.empty()) {
    return {};
  }
  if (schema.option.empty()) {
    return invalid("the header has no column named {}", either_of(lacking));
  }
  if (lacking.front() == "time" && !columns_where(header, &Heading::key, "frame").empty()) {
    advice = "To take the time from the frame number, give --rate";
  }
  return invalid("cannot tell which column is {}; say so, as in {} {}{}{}", either_of(lacking),
                 schema.option, fmt::join(to_type, ","), advice.empty() ? "" : "\n", advice);
}

Result<ColumnMap> match_roles(const TableSchema& schema, std::span<const Heading> header,
                              std::size_t width) {
  ColumnMap columns;
  for (const ColumnRole& role : schema.roles) {
    const auto column = column_of(schema, role, header, width);
    CAMRIG_TRY(column);
    columns.push_back(*column);
  }
  yield_to_choices(schema, columns);
  CAMRIG_TRY(check_distinct(schema, columns));
  CAMRIG_TRY(check_required(schema, columns, header));
  return columns;
}

}  // namespace

ColumnRole time_role(const TableOptions& options) {
  ColumnRole role{.name = "time", .headings = {"time", "t", "timestamp"}, .required = true};
  if (options.frame_numbers) {
    role.headings.insert(role.headings.begin(), "frame");
  }
  return role;
}

Heading::Heading(std::string_view cell) : text(cell) {
  const std::size_t unit_at = std::min(cell.find_first_of("([/", 1), cell.size());
  const auto letters_of = [](std::string_view part) {
    std::string letters = lower_case(part);
    std::erase_if(letters,
                  [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
    return letters;
  };
  key = letters_of(cell.substr(0, unit_at));
  unit = letters_of(cell.substr(unit_at));
}

std::size_t roles_named(const TableSchema& schema, std::span<const std::string> cells) {
  const std::vector<Heading> header(cells.begin(), cells.end());
  std::size_t named = 0;
  bool only_names = true;
  for (const ColumnRole& role : schema.roles) {
    const auto found = claimants(schema, role, header);
    if (!found.empty() && !parse_number(cells[found.front()])) {
      ++named;
      only_names = only_names && role.text;
    }
  }
  // "1.5,hit,player,target" is data, whose names happen to be headings too.
  const auto is_time = [](const std::string& cell) {
    return parse_number(cell) || parse_date_time(cell);
  };
  return only_names && std::ranges::any_of(cells, is_time) ? 0 : named;
}

Result<ColumnMap> match_columns(const TableSchema& schema, std::span<const Heading> header,
                                std::span<const std::string> first_row) {
  if (header.empty() && schema.choices.empty()) {
    if (auto columns = usual_order(schema, first_row)) {
      return *std::move(columns);
    }
  }
  auto columns = match_roles(schema, header, header.empty() ? first_row.size() : header.size());
  if (!columns && header.empty()) {
    const std::vector<Heading> cells(first_row.begin(), first_row.end());
    columns.error().message += "\nThere is no header. The first row is " + list_columns(cells);
  } else if (!columns) {
    columns.error().message += "\nThe columns are " + list_columns(header);
  }
  return columns;
}

std::string list_columns(std::span<const Heading> header) {
  std::vector<std::string> listed;
  for (const Heading& heading : header.first(std::min(header.size(), kColumnsListed))) {
    listed.push_back(fmt::format("{} {}", listed.size() + 1, quote(heading.text)));
  }
  if (header.size() > listed.size()) {
    listed.push_back(fmt::format("and {} more", header.size() - listed.size()));
  }
  return fmt::to_string(fmt::join(listed, ", "));
}

}  // namespace camrig
