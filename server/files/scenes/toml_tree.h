#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "params/value.h"

namespace camrig {

// A key of a TOML document, with its value or its table.
struct TomlNode {
  [[nodiscard]] bool is_table() const { return value.is_null(); }

  std::string key;
  std::size_t line = 0;
  Value value;
  std::vector<TomlNode> children;  // In the order of their lines.
};

// The root table. A table in a list is a plain value. Dates are refused. An error reads
// "source:line: cause", or just "cause" if `source_name` is empty.
Result<TomlNode> parse_toml(std::string_view text, std::string_view source_name);

// The values under a table, by dotted name.
using TomlLeaves = std::multimap<std::string, const TomlNode*, std::less<>>;

void gather_leaves(const TomlNode& node, const std::string& name, TomlLeaves& leaves);

}  // namespace camrig
