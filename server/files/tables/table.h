#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/tables/columns.h"
#include "files/tables/day_clock.h"
#include "files/tables/row_reader.h"
#include "files/tables/table_layout.h"

namespace camrig {

// Reads any table as people save them (docs/tables.md), a row at a time. What the columns mean is
// the caller's business: it gives a schema, and asks for cells by role.
class Table {
 public:
  // `text` must outlive the table.
  static Result<Table> open(std::string_view text, std::string_view source_name,
                            TableSchema schema);

  // Calls `read_row`, which returns a `Result<>`, with the table at each row in turn. An error is
  // given the file and line.
  template <typename ReadRow>
  Result<> for_each_row(ReadRow read_row) {
    while (true) {
      const Result<bool> more = next();
      if (!more) {
        return at_row(more.error());
      }
      if (!*more) {
        return check_decimal_mark();
      }
      if (const Result<> read = read_row(); !read) {
        return at_row(read.error());
      }
    }
  }

  // A cell of the current row. It is empty, or has no value, if the role has no column.
  [[nodiscard]] std::string_view text(std::size_t role) const;
  Result<std::optional<double>> number(std::size_t role);
  [[nodiscard]] Result<bool> flag(std::size_t role) const;
  // A number, a date or a time of day, in units of which `per_second` make a second.
  Result<std::optional<double>> time(std::size_t role, double per_second);
  // The same in seconds, for a table in which every row must have one.
  Result<Seconds> seconds(std::size_t role, double per_second);
  // A cell of the current row by its column, from 0.
  [[nodiscard]] std::string_view text_in(std::size_t column) const;
  [[nodiscard]] std::size_t line() const { return rows_.row().line; }

  [[nodiscard]] bool has(std::size_t role) const { return columns_[role].has_value(); }
  void assign(std::size_t role, std::size_t column) { columns_[role] = column; }
  // Whether the column, from 0, has a role.
  [[nodiscard]] bool uses(std::size_t column) const;
  // The first heading with no role that looks like one of `names`, as "'yow'; did you mean
  // 'yaw'?". Empty if there is none.
  [[nodiscard]] std::string misspelling_of(std::span<const std::string_view> names) const;
  // The role's heading as a `Heading::key`, or "".
  [[nodiscard]] std::string_view key(std::size_t role) const;
  // The unit that the role's heading states, in lower case, or "".
  [[nodiscard]] std::string_view unit(std::size_t role) const;
  // Refuses an angle whose heading says radians.
  [[nodiscard]] Result<> check_in_degrees(std::size_t role) const;
  // From the options, or else from the heading of a time column.
  [[nodiscard]] double times_per_second(std::size_t role, const TableOptions& options) const;
  [[nodiscard]] std::span<const Heading> header() const { return header_; }
  // As "time=1,x=2": which column each role has.
  [[nodiscard]] std::string describe_columns() const;
  [[nodiscard]] std::size_t comments_among_rows() const {
    return rows_.comments() - comments_above_;
  }

  // The error, placed at the header, or at the first row if there is none.
  [[nodiscard]] Failure at_header(Error error) const;

 private:
  Table(std::string_view text, std::string_view source_name, TableSchema schema,
        TableLayout layout);

  Result<bool> next();
  [[nodiscard]] Result<> check_width() const;
  Result<> note_decimal_mark(std::size_t role);
  [[nodiscard]] Result<> check_decimal_mark() const;
  [[nodiscard]] Failure at_row(Error error) const;

  std::string source_name_;
  TableSchema schema_;
  TableLayout layout_;
  std::vector<Heading> header_;
  ColumnMap columns_;
  RowReader rows_;
  DayClock days_;
  std::size_t rows_read_ = 0;
  std::size_t comments_above_ = 0;

  // The first lines with a decimal point and with a decimal comma, or 0.
  std::size_t point_line_ = 0;
  std::size_t comma_line_ = 0;
  std::string first_comma_cell_;
  bool commas_are_decimal_ = false;
};

}  // namespace camrig
