#include "files/tables/table_layout.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/limits.h"
#include "files/tables/cells.h"
#include "files/text_file.h"

namespace camrig {
namespace {

// The rarest in ordinary text come first, and win a tie.
constexpr std::array kSeparators{'\t', ';', ',', kBlanks};

// The top of a table, split by one of the separators.
struct TableTop {
  char separator = ',';
  std::vector<Row> rows;
  std::optional<Error> error;  // What stopped the reading, if anything did.
  std::size_t fit = 0;
  std::optional<std::size_t> header;  // Of `rows`.

  // Where rows need only one number, a title or a name can supply it. A header is surer.
  [[nodiscard]] std::pair<bool, std::size_t> merit() const { return {header && fit > 0, fit}; }
};

std::size_t numbers_in(const Row& row) {
  return std::ranges::count_if(row.cells, [](const std::string& cell) {
    return parse_number(cell) || parse_date_time(cell);
  });
}

std::size_t numbers_needed(const TableSchema& schema) {
  return std::ranges::count_if(schema.roles,
                               [](const ColumnRole& role) { return role.required && !role.text; });
}

// The right separator leaves whole numbers. More than a row needs earn nothing, or a name such as
// "car 7" would count in favour of spaces.
TableTop read_top(std::string_view text, std::string_view source_name, char separator,
                  std::size_t needed) {
  TableTop top{.separator = separator};
  RowReader reader(text, separator);
  while (top.rows.size() < limits::kTableTopRows) {
    const Result<bool> more = reader.next();
    if (!more) {
      top.error = at_line(source_name, reader.row().line, more.error()).value();
    }
    if (!more || !*more) {
      break;
    }
    const Row& row = top.rows.emplace_back(reader.row());
    if (const std::size_t numbers = numbers_in(row); numbers > 0 && row.cells.size() > 1) {
      top.fit += std::min(needed, numbers + std::ranges::count_if(row.cells, is_no_value));
    }
  }
  return top;
}

// The row that names the most roles. A title may name one by chance, but hardly two.
std::optional<std::size_t> named_header(const std::vector<Row>& rows, const TableSchema& schema) {
  std::optional<std::size_t> best;
  std::size_t most = 1;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (const std::size_t named = roles_named(schema, rows[at].cells); named > most) {
      most = named;
      best = at;
    }
  }
  return best;
}

// The first row that has numbers, and as many cells as most such rows have.
std::size_t first_data_row(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t> rows_of_width;
  for (const Row& row : rows) {
    rows_of_width[row.cells.size()] += numbers_in(row);
  }
  const std::size_t width = std::ranges::max_element(rows_of_width, {}, [](const auto& entry) {
                              return entry.second;
                            })->first;
  const auto is_data = [&](const Row& row) {
    return row.cells.size() == width && numbers_in(row) > 0;
  };
  return std::ranges::find_if(rows, is_data) - rows.begin();
}

// The comment above `first_row` that names the most roles, and has a word for each column.
Row commented_header(std::string_view text, const Row& first_row, const TableSchema& schema) {
  Row best;
  std::size_t most = 2;
  for (std::size_t line = 1; line < first_row.line; ++line) {
    std::string_view comment = take_line(text);
    comment.remove_prefix(std::min(comment.find_first_not_of("# \t"), comment.size()));
    for (const char separator : kSeparators) {
      RowReader reader(comment, separator);
      if (!reader.next().value_or(false) || reader.row().cells.size() != first_row.cells.size()) {
        continue;
      }
      if (const std::size_t named = roles_named(schema, reader.row().cells); named >= most) {
        most = named;
        best = {.line = line, .cells = reader.row().cells};
      }
    }
  }
  return best;
}

}  // namespace

Result<TableLayout> find_layout(std::string_view text, std::string_view source_name,
                                const TableSchema& schema) {
  if (text.substr(0, 16).find('\0') != std::string_view::npos) {
    return invalid("{} is not UTF-8 text; save it as CSV in UTF-8", source_name);
  }
  TableTop best;
  for (const char separator : kSeparators) {
    TableTop top = read_top(text, source_name, separator, numbers_needed(schema));
    top.header = named_header(top.rows, schema);
    if (separator == kSeparators.front() || top.merit() > best.merit() ||
        (best.fit == 0 && top.error)) {
      best = std::move(top);
    }
  }
  const std::vector<Row>& rows = best.rows;
  const std::optional<std::size_t> header = best.header;
  if (best.fit == 0 || (header && *header + 1 == rows.size())) {
    if (best.error) {
      return Failure(*best.error);
    }
    const bool may_go_on = rows.size() == limits::kTableTopRows;
    return invalid("{} has no rows of numbers separated by commas, semicolons, tabs or spaces{}",
                   source_name,
                   may_go_on ? fmt::format(" in its first {} rows", limits::kTableTopRows) : "");
  }
  if (header) {
    return TableLayout{best.separator, rows[*header], rows[*header + 1]};
  }
  const std::size_t first = first_data_row(rows);
  if (first > 0 && rows[first - 1].cells.size() == rows[first].cells.size()) {
    return TableLayout{best.separator, rows[first - 1], rows[first]};
  }
  return TableLayout{best.separator, commented_header(text, rows[first], schema), rows[first]};
}

}  // namespace camrig
