#pragma once

#include <string_view>

#include "base/result.h"
#include "files/tables/columns.h"
#include "files/tables/row_reader.h"

namespace camrig {

// How a table is written, and where it starts below any titles and comments.
struct TableLayout {
  char separator = ',';
  Row header;  // With no cells if there is none.
  Row first_row;
};

// Looks only at the top of the text.
Result<TableLayout> find_layout(std::string_view text, std::string_view source_name,
                                const TableSchema& schema);

}  // namespace camrig
