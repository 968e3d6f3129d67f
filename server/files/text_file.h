#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.h"

namespace camrig {

// The path that stands for standard input or standard output.
inline constexpr std::string_view kStandardStream = "-";

// All of a file, or of standard input.
Result<std::string> read_text(const std::string& path, std::size_t most_bytes);

// Windows programs start UTF-8 with one.
std::string_view without_byte_order_mark(std::string_view text);

// What messages call the input at `path`.
std::string source_name_of(const std::string& path);

// The error, with its message as "source:line: message".
[[nodiscard]] Failure at_line(std::string_view source_name, std::size_t line, Error error);

// "1 row" or "2 rows".
std::string counted(std::size_t count, std::string_view noun);

// What the last failed call to the system said, such as "No such file or directory".
std::string system_reason();

}  // namespace camrig
