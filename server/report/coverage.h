#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "math/types.h"

namespace camrig {

// Two numbers that were each written to six decimals, in metres, degrees or seconds.
inline constexpr double kTableRounding = 2e-6;

// Both ends are in it.
struct ActionSpan {
  Seconds from = 0;
  Seconds to = 0;
};

// In order, and apart.
using ActionSpans = std::vector<ActionSpan>;

// The action that one camera of a take shows.
struct Coverage {
  ActionSpans spans;     // At least one. What parts them is a gap or a stall.
  Seconds lag = 0;       // How long after it happened the last of it was on air.
  Seconds interval = 0;  // The usual one between poses.
  bool arrives = false;  // The take began without it.
  bool leaves = false;   // The take goes on without it.

  void shift(Seconds by);
};

using Coverages = std::map<std::string, Coverage, std::less<>>;

ActionSpans common_spans(const ActionSpans& a, const ActionSpans& b);
// The index of the one that holds `time`, give or take a table's rounding.
std::optional<std::size_t> span_at(const ActionSpans& spans, Seconds time);
Seconds total_length(const ActionSpans& spans);

}  // namespace camrig
