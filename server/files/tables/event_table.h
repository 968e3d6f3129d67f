#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/tables/columns.h"
#include "files/tables/table_options.h"
#include "world/events.h"

namespace camrig {

struct EventTable {
  // Those from `from` to `to`, both included.
  [[nodiscard]] std::span<const Event> during(Seconds from, Seconds to) const;

  std::string source_name;
  // In order of time, which is seconds on the table's own clock, and then as they were written. A
  // table that was read has at least one.
  std::vector<Event> events;
  std::size_t incomplete_rows = 0;  // Left out for want of a time or a kind.
  std::size_t comment_lines = 0;    // Among its rows.
  std::string column_notes;         // For the summary: what its header left in doubt.
};

TableSchema event_schema(const TableOptions& options);

// Reads a file, or standard input if `path` is "-". An error names the file and the line.
Result<EventTable> load_events(const std::string& path, const TableOptions& options);
Result<EventTable> parse_events(std::string_view text, std::string_view source_name,
                                const TableOptions& options);

}  // namespace camrig
