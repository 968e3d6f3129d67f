#pragma once

#include <string>
#include <string_view>

#include "base/name_set.h"
#include "base/result.h"
#include "params/spec.h"

namespace camrig {

// "'a', 'b' and 3 more".
std::string some_of(const NameSet& names);

// For a `name` that is not `known`, a clause that starts with "; " and says why, or else "".
std::string hint_on_name(std::string_view name, const NameSet& known);

// The NOT_FOUND error for a `what`, such as "camera", that is not among those that `holder` has.
Failure not_among(std::string_view what, std::string_view name, std::string_view holder,
                  const NameSet& known);

// All that a take will ever have.
struct Cast {
  std::string_view of;  // What messages call the take.
  NameSet targets;
  NameSet cameras;
};

// A server waits for a name that does not exist yet. In a take it never will. `params` are
// canonical.
Result<> check_references(std::string_view owner, const ParamTable& table, const Params& params,
                          const Cast& cast);

}  // namespace camrig
