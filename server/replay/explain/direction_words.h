#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camera/director/verdict.h"
#include "camrig/v1/camrig.pb.h"

namespace camrig {

// A line on what a director cut to and why, with its scores if it weighed any.
std::string direction_words(const v1::Direction& direction,
                            const std::optional<director::Verdict>& verdict);

std::vector<std::string_view> names_of(const director::Breaches& breaches);

}  // namespace camrig
