#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <google/protobuf/io/coded_stream.h>

#include "base/server_limits.h"

// Looking through a message's bytes without decoding them. Not for headers.
namespace camrig {

// Calls `visit(position, depth, in_text)` for each byte of JSON. Brackets count as inside what they
// enclose.
template <typename Visit>
void walk_json(std::string_view json, Visit visit) {
  int depth = 0;
  char open_quote = 0;  // Protobuf's reader takes single quotes too.
  bool escaped = false;
  for (std::size_t position = 0; position < json.size(); ++position) {
    const char letter = json[position];
    const bool in_text = open_quote != 0;
    if (in_text) {
      open_quote = !escaped && letter == open_quote ? '\0' : open_quote;
      escaped = !escaped && letter == '\\';
    } else if (letter == '"' || letter == '\'') {
      open_quote = letter;
    }
    depth += !in_text && (letter == '{' || letter == '[') ? 1 : 0;
    visit(position, depth, in_text);
    depth -= !in_text && (letter == '}' || letter == ']') ? 1 : 0;
  }
}

inline std::string_view unquoted(std::string_view key) {
  constexpr std::string_view kAround = " \t\r\n\"'";
  key.remove_prefix(std::min(key.find_first_not_of(kAround), key.size()));
  return key.substr(0, key.find_last_not_of(kAround) + 1);
}

// Each value but the first follows a comma or opens a list.
inline bool has_too_many_values(std::string_view json) {
  const auto starts_value = [](char letter) { return letter == ',' || letter == '['; };
  return static_cast<std::size_t>(std::ranges::count_if(json, starts_value)) > limits::kJsonValues;
}

inline google::protobuf::io::CodedInputStream stream_of(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return google::protobuf::io::CodedInputStream(data, static_cast<int>(bytes.size()));
}

}  // namespace camrig
