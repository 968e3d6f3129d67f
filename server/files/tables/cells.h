#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "math/types.h"

// What the text of one cell of a table means.
namespace camrig {

// Empty, or one of the ways that programs write "no value": NaN, NA, n/a, #N/A, null, None.
bool is_no_value(std::string_view cell);

// A finite number, with a decimal point or a decimal comma.
std::optional<double> parse_number(std::string_view cell);

// A number, or a ratio of two such as 30000/1001.
std::optional<double> parse_rate(std::string_view text);

// True for "1,234", which is a thousand times larger in some countries than in others.
bool may_be_thousands(std::string_view cell);

// An ISO 8601 date and time as seconds since 1970, in UTC unless it names an offset; or a time of
// day, hh:mm:ss, as seconds since midnight.
std::optional<Seconds> parse_date_time(std::string_view cell);

// 1, true or yes; 0, false or no.
std::optional<bool> parse_flag(std::string_view cell);

// How many of the unit (s, ms, us or ns) make a second.
std::optional<double> parse_time_unit(std::string_view unit);

}  // namespace camrig
