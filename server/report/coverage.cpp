#include "report/coverage.h"

#include <algorithm>

namespace camrig {

void Coverage::shift(Seconds by) {
  for (ActionSpan& span : spans) {
    span = {span.from + by, span.to + by};
  }
}

ActionSpans common_spans(const ActionSpans& a, const ActionSpans& b) {
  ActionSpans common;
  for (auto in_a = a.begin(), in_b = b.begin(); in_a != a.end() && in_b != b.end();) {
    const Seconds from = std::max(in_a->from, in_b->from);
    const Seconds to = std::min(in_a->to, in_b->to);
    if (from <= to + kTableRounding) {
      common.push_back({from, std::max(from, to)});
    }
    ++(in_a->to < in_b->to ? in_a : in_b);
  }
  return common;
}

std::optional<std::size_t> span_at(const ActionSpans& spans, Seconds time) {
  const auto found = std::ranges::lower_bound(spans, time - kTableRounding, {}, &ActionSpan::to);
  if (found == spans.end() || found->from > time + kTableRounding) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(found - spans.begin());
}

Seconds total_length(const ActionSpans& spans) {
  Seconds length = 0;
  for (const ActionSpan& span : spans) {
    length += span.to - span.from;
  }
  return length;
}

}  // namespace camrig
