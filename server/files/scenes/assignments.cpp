#include "files/scenes/assignments.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "files/scenes/toml_tree.h"

namespace camrig {
namespace {

// White space is the only kind of control character that passes.
bool is_utf8_text(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, [](unsigned char byte) { return std::isspace(byte) != 0; }, ' ');
  return is_printable(spaced);
}

Result<> assign(const std::string& key, const std::string& text, Params& params) {
  if (text.empty() || text == "null") {
    params[key] = Value();
    return {};
  }
  const auto root = parse_toml("value = " + text, "");
  // In TOML, '#' would end the value early.
  const bool bare = text.find_first_of("[{\"'") != 0;
  if (bare && (!root || text.find_first_of("#\n") != std::string::npos)) {
    params[key] = text;
    return {};
  }
  if (!root || root->children.size() != 1) {
    return invalid_field(printable(key), "cannot be {}: {}", quote(text),
                         root ? "that is more than one value" : root.error().message);
  }
  TomlLeaves leaves;
  gather_leaves(root->children.front(), key, leaves);
  for (const auto& [name, leaf] : leaves) {
    params[name] = leaf->value;
  }
  return {};
}

std::string without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

}  // namespace

Result<Params> parse_assignments(std::span<const std::string> assignments) {
  Params params;
  for (const std::string_view assignment : assignments) {
    if (!is_utf8_text(assignment)) {
      return invalid("{} must be UTF-8 text", quote(assignment));
    }
    const std::size_t equals = assignment.find('=');
    const std::string key = without_spaces(assignment.substr(0, equals));
    if (equals == std::string_view::npos || key.empty()) {
      return invalid("{} must be KEY=VALUE, as distance=6 is", quote(assignment));
    }
    CAMRIG_TRY(assign(key, without_spaces(assignment.substr(equals + 1)), params));
  }
  return params;
}

}  // namespace camrig
