#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/name_set.h"
#include "base/text.h"

namespace camrig {

// The cameras, or the targets, that a user asked about.
struct Selection {
  bool all = true;
  NameSet names;

  // With no names it is all of them.
  static Selection of(const std::vector<std::string>& names) {
    return {names.empty(), {names.begin(), names.end()}};
  }

  [[nodiscard]] bool has(std::string_view name) const { return all || names.contains(name); }

  // Fails for the first name that is not among those `seen`.
  [[nodiscard]] Result<> check(std::string_view what, const NameSet& seen) const {
    const std::vector<std::string_view> known(seen.begin(), seen.end());
    for (const std::string& name : names) {
      if (!seen.contains(name)) {
        return no_such(what, name, known);
      }
    }
    return {};
  }
};

}  // namespace camrig
