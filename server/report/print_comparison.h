#pragma once

#include <string>

#include "report/comparison.h"

// A comparison in each of its formats (docs/debugging.md).
namespace camrig {

// `a` and `b` say what the takes are, and must be printable.
std::string comparison_text(const Comparison& comparison, const std::string& a,
                            const std::string& b);
std::string comparison_json(const Comparison& comparison);

}  // namespace camrig
