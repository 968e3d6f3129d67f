#pragma once

#include <span>
#include <string>

#include "base/result.h"
#include "params/value.h"

namespace camrig {

// Reads KEY=VALUE words from a command line. A value is TOML, a bare word is a string, and `null`
// or nothing restores the default. Of two values for one key, the later wins.
Result<Params> parse_assignments(std::span<const std::string> assignments);

}  // namespace camrig
