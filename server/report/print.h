#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

// A report in each of its formats (docs/report.md).
namespace camrig {

std::string report_text(const Report& report);
std::string report_json(const Report& report);
// One page with no script and no links. `source` says what was filmed, and may be any bytes.
std::string report_html(const Report& report, std::string_view source);

using TextRow = std::vector<std::string>;

inline constexpr std::size_t kNameColumns = 2;

// As lines. The first `name_columns` are set left, and the rest right. No row is longer than the
// first.
std::string aligned(const std::vector<TextRow>& rows, std::size_t name_columns = kNameColumns);

// As "a gap from 9.000 to 10.000 s and a stall from 12.000 to 12.500 s", with `start` added.
std::string holes_in_words(const std::vector<Hole>& holes, Seconds start);

// The times of a camera's first cuts, each plus `start`, as "1.500, 2.250 s and 7 more".
std::string cuts_in_words(const CameraReport& camera, Seconds start);

}  // namespace camrig
