#pragma once

#include <string>
#include <string_view>

#include "report/report.h"

// A report in each of its formats (docs/report.md).
namespace camrig {

std::string report_text(const Report& report);
std::string report_json(const Report& report);
// One page with no script and no links. `source` says what was filmed, and may be any bytes.
std::string report_html(const Report& report, std::string_view source);

// The times of a camera's first cuts, each plus `start`, as "1.500, 2.250 s and 7 more".
std::string cuts_in_words(const CameraReport& camera, Seconds start);

}  // namespace camrig
