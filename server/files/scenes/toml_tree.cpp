#include "files/scenes/toml_tree.h"

#include <algorithm>

#include <toml++/toml.h>

#include "base/limits.h"
#include "base/text.h"
#include "files/text_file.h"

namespace camrig {
namespace {

Failure toml_error(std::string_view source_name, std::size_t line, const Failure& failure) {
  return source_name.empty() ? failure : at_line(source_name, line, failure.value());
}

// Where the string that opens at `at` ends.
std::size_t past_string(std::string_view text, std::size_t at) {
  const char mark = text[at];
  const std::string triple(3, mark);
  const bool multiline = text.substr(at).starts_with(triple);
  for (at += multiline ? 3 : 1; at < text.size(); ++at) {
    if (mark == '"' && text[at] == '\\') {
      ++at;
    } else if (multiline && text.substr(at).starts_with(triple)) {
      return text.find_first_not_of(mark, at);
    } else if (!multiline && (text[at] == mark || text[at] == '\n')) {
      return at + 1;
    }
  }
  return at;
}

// toml++ recurses once for each part of a dotted key, with no bound, so depth is measured first.
Result<> check_toml_depth(std::string_view text, std::string_view source_name) {
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      at = past_string(text, at);
    } else if (letter == '#') {
      at = text.find('\n', at);
    } else {
      brackets += letter == '[' || letter == '{' ? 1 : 0;
      brackets -= letter == ']' || letter == '}' ? 1 : 0;
      dots = letter == '\n' || letter == '=' || letter == ',' ? 0 : dots;
      dots += letter == '.' ? 1 : 0;
      ++at;
    }
    if (std::max(brackets, dots) > limits::kNestingDepth) {
      return toml_error(source_name, 1 + std::ranges::count(text.substr(0, at), '\n'),
                        fail(ErrorCode::ResourceExhausted, "nesting is deeper than the limit of {}",
                             limits::kNestingDepth));
    }
  }
  return {};
}

std::optional<Value> plain_value(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) {
    return Value(flag->get());
  }
  if (const auto* whole = node.as_integer()) {
    return Value(static_cast<double>(whole->get()));
  }
  if (const auto* number = node.as_floating_point()) {
    return Value(number->get());
  }
  if (const auto* text = node.as_string()) {
    return Value(text->get());
  }
  if (const auto* fields = node.as_table()) {
    Value::Table table;
    for (const auto& [key, field] : *fields) {
      std::optional<Value> value = plain_value(field);
      if (!value) {
        return std::nullopt;
      }
      table.emplace(key.str(), *std::move(value));
    }
    return Value(std::move(table));
  }
  if (!node.is_array()) {
    return std::nullopt;
  }
  Value::List list;
  for (const toml::node& item : *node.as_array()) {
    std::optional<Value> value = plain_value(item);
    if (!value) {
      return std::nullopt;
    }
    list.push_back(*std::move(value));
  }
  return Value(std::move(list));
}

Result<> add_children(const toml::table& table, std::string_view source_name, TomlNode& parent) {
  for (const auto& [key, node] : table) {
    TomlNode& child = parent.children.emplace_back(
        TomlNode{.key = std::string(key.str()), .line = key.source().begin.line});
    if (const auto* inner = node.as_table()) {
      CAMRIG_TRY(add_children(*inner, source_name, child));
    } else if (std::optional<Value> value = plain_value(node)) {
      child.value = *std::move(value);
    } else {
      return toml_error(
          source_name, child.line,
          invalid("{} is a date or holds one, which nothing here takes", quote(child.key)));
    }
  }
  std::ranges::stable_sort(parent.children, {}, &TomlNode::line);
  return {};
}

}  // namespace

Result<TomlNode> parse_toml(std::string_view text, std::string_view source_name) {
  CAMRIG_TRY(check_toml_depth(text, source_name));
  try {
    TomlNode root;
    CAMRIG_TRY(add_children(toml::parse(text), source_name, root));
    return root;
  } catch (const toml::parse_error& error) {
    return toml_error(source_name, error.source().begin.line,
                      invalid("not valid TOML: {}", printable(error.description(), limits::kKiB)));
  }
}

void gather_leaves(const TomlNode& node, const std::string& name, TomlLeaves& leaves) {
  if (!node.is_table()) {
    leaves.emplace(name, &node);
  }
  for (const TomlNode& child : node.children) {
    gather_leaves(child, name.empty() ? child.key : name + "." + child.key, leaves);
  }
}

}  // namespace camrig
