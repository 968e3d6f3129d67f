#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

namespace camrig {

enum class Better : std::uint8_t { Lower, Higher };

// Each is a table of its own.
enum class Topic : std::uint8_t { Motion, Walls, Shots, Events };

// One figure of a camera's report. Every format, and the thresholds, are driven by these rows.
struct Measure {
  std::string_view key;  // In JSON.
  std::string_view label;
  std::string_view unit;
  int decimals = 0;  // As shown to people. A count has none.
  std::optional<double> (*of)(const CameraReport&) = nullptr;
  std::string_view option;  // That sets a threshold on it, if one does.
  Better better = Better::Lower;
  Topic topic = Topic::Motion;
  // Its absence is itself a finding that meets any threshold, as when there is no whole shot.
  bool always_checked = false;

  // "-" if it does not apply.
  [[nodiscard]] std::string figure(const CameraReport& camera) const;
};

std::span<const Measure> all_measures();

// The measures of each topic that has something to say about `report`.
std::vector<std::vector<Measure>> tables_of(const Report& report);

struct Threshold {
  const Measure* measure = nullptr;
  double limit = 0;
};

// A sentence for each camera that is past the limit. A threshold whose measure applies to no camera
// is missed too, since it would otherwise pass with nothing checked.
std::vector<std::string> misses_of(const Report& report, const Threshold& threshold);

}  // namespace camrig
