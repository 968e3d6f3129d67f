#include "files/tables/table.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "files/tables/cells.h"
#include "files/text_file.h"

namespace camrig {
namespace {

// The unit in which a stamp this large would be a date of our own times.
std::string_view likely_time_unit(double stamp) {
  if (stamp < 1e14) {
    return "ms";
  }
  return stamp < 1e17 ? "us" : "ns";
}

}  // namespace

Result<Table> Table::open(std::string_view text, std::string_view source_name, TableSchema schema) {
  text = without_byte_order_mark(text);
  auto layout = find_layout(text, source_name, schema);
  CAMRIG_TRY(layout);
  Table table(text, source_name, std::move(schema), *std::move(layout));
  auto columns = match_columns(table.schema_, table.header_, table.layout_.first_row.cells);
  if (!columns) {
    return table.at_header(columns.error());
  }
  table.columns_ = *std::move(columns);
  return table;
}

Table::Table(std::string_view text, std::string_view source_name, TableSchema schema,
             TableLayout layout)
    : source_name_(source_name),
      schema_(std::move(schema)),
      layout_(std::move(layout)),
      header_(layout_.header.cells.begin(), layout_.header.cells.end()),
      rows_(text, layout_.separator),
      days_(schema_.time_near),
      // Spreadsheets separate with semicolons exactly where the comma is the decimal mark.
      commas_are_decimal_(layout_.separator == ';') {}

Result<bool> Table::next() {
  while (true) {
    const Result<bool> more = rows_.next();
    if (!more || !*more) {
      return more;
    }
    // Files that were joined end to end repeat their header.
    if (line() >= layout_.first_row.line && rows_.row().cells != layout_.header.cells) {
      break;
    }
  }
  if (rows_read_ == 0) {
    comments_above_ = rows_.comments();
  }
  if (++rows_read_ > limits::kTableRows) {
    return fail(ErrorCode::ResourceExhausted, "the table has more than the limit of {} rows",
                limits::kTableRows);
  }
  CAMRIG_TRY(check_width());
  return true;
}

// A row of the wrong width has slipped sideways, or was cut short.
Result<> Table::check_width() const {
  const std::span<const std::string> cells = rows_.row().cells;
  const std::size_t width = header_.empty() ? layout_.first_row.cells.size() : header_.size();
  bool fits = cells.size() == width;
  if (cells.size() > width) {
    fits = std::ranges::all_of(cells.subspan(width), &std::string::empty);
  } else if (!fits && layout_.separator != kBlanks) {
    // Some programs leave out the empty cells at the end of a row.
    fits = true;
    for (std::size_t role = 0; role < columns_.size(); ++role) {
      fits = fits && (!schema_.roles[role].required || columns_[role].value_or(0) < cells.size());
    }
  }
  if (!fits) {
    return invalid("the table has {} columns, but the row that starts {} has {}", width,
                   quote(cells.front()), cells.size());
  }
  return {};
}

std::string_view Table::text(std::size_t role) const {
  return text_in(columns_[role].value_or(rows_.row().cells.size()));
}

std::string_view Table::text_in(std::size_t column) const {
  const std::vector<std::string>& cells = rows_.row().cells;
  return column < cells.size() ? cells[column] : std::string_view();
}

Result<std::optional<double>> Table::number(std::size_t role) {
  const std::string_view cell = text(role);
  if (const std::optional<double> value = parse_number(cell)) {
    CAMRIG_TRY(note_decimal_mark(role));
    return value;
  }
  if (is_no_value(cell)) {
    return std::nullopt;
  }
  return invalid_field(schema_.roles[role].name, "must be a finite number, as -1234.5 is, not {}",
                       quote(cell));
}

Result<bool> Table::flag(std::size_t role) const {
  const std::string_view cell = text(role);
  if (is_no_value(cell)) {
    return false;
  }
  if (const std::optional<bool> value = parse_flag(cell)) {
    return *value;
  }
  return invalid_field(schema_.roles[role].name, "must be 1, 0, true, false, yes or no, not {}",
                       quote(cell));
}

Result<std::optional<double>> Table::time(std::size_t role, double per_second) {
  const std::string_view cell = text(role);
  const std::string_view name = schema_.roles[role].name;
  if (const std::size_t colon = cell.find(':'); colon != std::string_view::npos) {
    const bool has_date = colon > 2;
    if (const std::optional<Seconds> read = parse_date_time(cell)) {
      const Result<Seconds> placed = has_date ? Result<Seconds>(*read) : days_.place(*read);
      CAMRIG_TRY(placed);
      return *placed * per_second;
    }
    // Spreadsheets save times as mm:ss.0 unless told otherwise, which loses hours and decimals.
    const bool lacks_a_part = !has_date && colon == cell.rfind(':');
    return invalid_field(
        name, "{} is not a number, hh:mm:ss or a date such as 2024-03-05T14:30:00.5Z{}",
        quote(cell),
        lacks_a_part ? "; in a spreadsheet, give the column the format hh:mm:ss.000" : "");
  }
  auto stamp = number(role);
  if (const double size = std::abs(stamp.value_or(std::nullopt).value_or(0));
      size / per_second > limits::kClockSeconds) {
    return invalid_field(name, "{} is past the limit of {:g} seconds; is it --time-unit {}?",
                         quote(cell), limits::kClockSeconds, likely_time_unit(size));
  }
  return stamp;
}

Result<Seconds> Table::seconds(std::size_t role, double per_second) {
  const auto cell = time(role, per_second);
  CAMRIG_TRY(cell);
  if (const std::optional<double> stamp = *cell) {
    return *stamp / per_second;
  }
  return invalid_field(schema_.roles[role].name, "has no value");
}

// In a table that has both points and commas in its numbers, one of them marks thousands.
Result<> Table::note_decimal_mark(std::size_t role) {
  const std::string_view cell = text(role);
  if (cell.find(',') != std::string_view::npos) {
    commas_are_decimal_ = commas_are_decimal_ || !may_be_thousands(cell);
    if (comma_line_ == 0) {
      comma_line_ = line();
      first_comma_cell_ = cell;
    }
  } else if (point_line_ == 0 && cell.find('.') != std::string_view::npos) {
    point_line_ = line();
  }
  if (point_line_ != 0 && comma_line_ != 0) {
    return invalid_field(schema_.roles[role].name,
                         "is {}, but numbers have a point on line {} and a comma on line {}; use "
                         "one decimal mark, and none for thousands",
                         quote(cell), point_line_, comma_line_);
  }
  return {};
}

Result<> Table::check_decimal_mark() const {
  if (comma_line_ == 0 || commas_are_decimal_) {
    return {};
  }
  return at_line(source_name_, comma_line_,
                 invalid("the comma in {} could mark decimals or thousands; use decimal points, "
                         "and no mark for thousands",
                         quote(first_comma_cell_))
                     .value());
}

bool Table::uses(std::size_t column) const {
  return std::ranges::count(columns_, std::optional(column)) > 0;
}

std::string Table::misspelling_of(std::span<const std::string_view> names) const {
  for (std::size_t column = 0; column < header_.size(); ++column) {
    const std::string& heading = header_[column].text;
    if (const std::string guess = did_you_mean(heading, names); !guess.empty() && !uses(column)) {
      return quote(heading) + guess;
    }
  }
  return {};
}

std::string_view Table::key(std::size_t role) const {
  const std::size_t column = columns_[role].value_or(header_.size());
  return column < header_.size() ? header_[column].key : std::string_view();
}

std::string_view Table::unit(std::size_t role) const {
  const std::size_t column = columns_[role].value_or(header_.size());
  return column < header_.size() ? header_[column].unit : std::string_view();
}

Result<> Table::check_in_degrees(std::size_t role) const {
  if (!unit(role).starts_with("rad")) {
    return {};
  }
  return invalid("{} must be in degrees, but the header says {}", schema_.roles[role].name,
                 quote(unit(role)));
}

double Table::times_per_second(std::size_t role, const TableOptions& options) const {
  return options.times_per_second.value_or(parse_time_unit(unit(role)).value_or(1));
}

std::string Table::describe_columns() const {
  std::vector<std::string> pairs;
  for (std::size_t role = 0; role < columns_.size(); ++role) {
    if (const std::optional<std::size_t> column = columns_[role]) {
      pairs.push_back(fmt::format("{}={}", schema_.roles[role].name, *column + 1));
    }
  }
  return fmt::to_string(fmt::join(pairs, ","));
}

Failure Table::at_header(Error error) const {
  const Row& top = header_.empty() ? layout_.first_row : layout_.header;
  return at_line(source_name_, top.line, std::move(error));
}

Failure Table::at_row(Error error) const {
  return at_line(source_name_, line(), std::move(error));
}

}  // namespace camrig
