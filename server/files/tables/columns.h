#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/tables/table_options.h"

// Which column of a table means what.
namespace camrig {

// Something that a column can mean.
struct ColumnRole {
  std::string_view name;
  // The headings that have this meaning, best first, as `Heading::key`. If empty, just `name`.
  std::vector<std::string_view> headings;
  bool required = false;
  bool text = false;        // It holds names, not numbers.
  std::string_view advice;  // For a table that lacks only this role.
};

// What a kind of table holds. A role is known by its index in `roles`.
struct TableSchema {
  std::vector<ColumnRole> roles;
  // The orders of roles that a table with no header may be taken to have.
  std::vector<std::vector<std::size_t>> usual_orders;
  // The option that `choices` come from, for messages. Empty if there is none.
  std::string_view option;
  ColumnChoices choices;
  std::optional<Seconds> time_near;  // As in `TableOptions`.
};

// The column that every kind of table has.
ColumnRole time_role(const TableOptions& options);

// A cell of a header. "Pos_X [cm]" has the key "posx" and the unit "cm".
struct Heading {
  explicit Heading(std::string_view cell);

  std::string text;
  std::string key;
  std::string unit;
};

// For each role, its column from 0, if it has one.
using ColumnMap = std::vector<std::optional<std::size_t>>;

// How many of the schema's roles a row would name, if it were the header.
std::size_t roles_named(const TableSchema& schema, std::span<const std::string> cells);

// `header` is empty if the table has none. An error lists the columns, and shows what to type.
Result<ColumnMap> match_columns(const TableSchema& schema, std::span<const Heading> header,
                                std::span<const std::string> first_row);

// "1 'time', 2 'px', ...", for messages.
std::string list_columns(std::span<const Heading> header);

}  // namespace camrig
