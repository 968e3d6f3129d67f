#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

// A user's text made safe for one line of a log or terminal: control characters and bytes that are
// not UTF-8 become \xNN, and anything past `most_bytes` becomes "...".
std::string printable(std::string_view text, std::size_t most_bytes = 160);

// Whether it is UTF-8 with no control characters.
bool is_printable(std::string_view text);

// `printable`, in single quotes.
std::string quote(std::string_view text);

// Only the ASCII letters change.
std::string lower_case(std::string_view text);

// Checks the name of a room, camera, target or clock.
Result<> check_name(std::string_view field, std::string_view name);

// "a, b or c".
std::string either_of(std::span<const std::string_view> words);

// "; did you mean 'x'?" if one of `known` is a likely correction of `typed`, and otherwise "".
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> known);

// The NOT_FOUND error for a `what`, such as "camera", with a hint from those that do exist.
Failure no_such(std::string_view what, std::string_view name,
                std::span<const std::string_view> existing);

}  // namespace camrig
