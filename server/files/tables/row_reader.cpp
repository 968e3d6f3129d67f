#include "files/tables/row_reader.h"

#include <algorithm>
#include <array>

#include <csv.h>

#include "base/limits.h"

namespace camrig {
namespace {

// A spreadsheet writes a failed formula with a '#' too, and that row must not vanish.
bool is_comment(std::string_view line) {
  static constexpr std::array kFailedFormulas{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                              "#NUM!",   "#REF!", "#VALUE!"};
  return line.starts_with('#') && std::ranges::none_of(kFailedFormulas, [&](const char* word) {
           return line.starts_with(word);
         });
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto* const end =
      std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

void RowReader::FreeParser::operator()(csv_parser* parser) const {
  csv_free(parser);
  std::default_delete<csv_parser>()(parser);
}

RowReader::RowReader(std::string_view text, char separator)
    : rest_(text), separator_(separator), parser_(new csv_parser{}) {
  csv_init(parser_.get(), CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
}

Result<bool> RowReader::next() {
  while (!rest_.empty()) {
    const std::string_view line = take_line(rest_);
    row_.line = ++lines_read_;
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == std::string_view::npos) {
      continue;
    }
    if (is_comment(line.substr(first))) {
      ++comments_;
      continue;
    }
    CAMRIG_TRY(split_row(line));
    if (!std::ranges::all_of(row_.cells, &std::string::empty)) {
      return true;
    }
  }
  return false;
}

// A row goes on past its first line while a quoted cell is open.
Result<> RowReader::split_row(std::string_view first_line) {
  row_.cells.clear();
  row_ended_ = false;
  std::size_t bytes = 0;
  for (std::string_view line = first_line;; line = take_line(rest_), ++lines_read_) {
    if (line.size() > limits::kTableRowBytes) {
      return fail(ErrorCode::ResourceExhausted, "the line is longer than the limit of {} bytes",
                  limits::kTableRowBytes);
    }
    split(line);
    if (row_.cells.size() > limits::kTableColumns) {
      return fail(ErrorCode::ResourceExhausted, "the row has more than the limit of {} cells",
                  limits::kTableColumns);
    }
    if (row_ended_) {
      return {};
    }
    bytes += line.size() + 1;
    if (rest_.empty() || bytes > limits::kTableRowBytes) {
      return invalid("a quotation mark opens a cell here, and nothing closes it");
    }
  }
}

void RowReader::split(std::string_view line) {
  const auto add_cell = [](void* bytes, std::size_t size, void* self) {
    auto& reader = *static_cast<RowReader*>(self);
    if (bytes != nullptr) {
      reader.row_.cells.emplace_back(static_cast<const char*>(bytes), size);
    } else if (reader.separator_ != kBlanks) {
      reader.row_.cells.emplace_back();
    }
  };
  const auto end_row = [](int /*terminator*/, void* self) {
    static_cast<RowReader*>(self)->row_ended_ = true;
  };
  line_.assign(line).push_back('\n');
  if (separator_ == kBlanks) {
    std::ranges::replace(line_, '\t', ' ');
  }
  csv_parse(parser_.get(), line_.data(), line_.size(), add_cell, end_row, this);
}

}  // namespace camrig
