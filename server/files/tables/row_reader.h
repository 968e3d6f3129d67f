#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

struct csv_parser;  // NOLINT(readability-identifier-naming): libcsv names it.

namespace camrig {

// As a separator: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

struct Row {
  std::size_t line = 0;  // Where it starts, from 1.
  std::vector<std::string> cells;
};

// Removes the first line from `text`, and returns it without its LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

// Splits text into rows of cells, passing over empty rows and lines that start with '#'.
class RowReader {
 public:
  RowReader(std::string_view text, char separator);

  // False at the end. After an error, `row().line` is where it lies.
  Result<bool> next();

  [[nodiscard]] const Row& row() const { return row_; }
  // How many comment lines have been passed over.
  [[nodiscard]] std::size_t comments() const { return comments_; }

 private:
  struct FreeParser {
    void operator()(csv_parser* parser) const;
  };

  Result<> split_row(std::string_view first_line);
  void split(std::string_view line);

  std::string_view rest_;
  char separator_;
  std::unique_ptr<csv_parser, FreeParser> parser_;
  std::string line_;
  std::size_t lines_read_ = 0;
  std::size_t comments_ = 0;
  Row row_;
  bool row_ended_ = false;
};

}  // namespace camrig
