#pragma once

#include <span>
#include <string>

#include "files/tables/event_table.h"

namespace camrig {

// One line for standard error: what the table gives to a run of `targets` from `from` to `to`, and
// what does not fit it. It is an error if no event lies in that span.
Result<std::string> summarise_events(const EventTable& table, Seconds from, Seconds to,
                                     std::span<const std::string> targets);

}  // namespace camrig
