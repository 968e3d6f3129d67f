#pragma once

#include <functional>
#include <set>
#include <string>

namespace camrig {

// In order, and searched by a `string_view` with no copy.
using NameSet = std::set<std::string, std::less<>>;

}  // namespace camrig
