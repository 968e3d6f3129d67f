#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "replay/explain/summary.h"

// The two forms in which `replay info` prints a log's summary.
namespace camrig {

// What is known before the log is read. `whole` is its span, if its index gave that.
std::string log_heading(const LogOrigin& origin, const std::optional<LogSpan>& whole);

// What follows that heading.
std::string to_listing(const Summary& summary, const std::optional<LogSpan>& whole);

// One line, without its end. `file` is left out if it is empty.
std::string to_json(const Summary& summary, std::string_view file);

}  // namespace camrig
