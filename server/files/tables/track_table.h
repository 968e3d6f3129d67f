#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/tables/table_options.h"
#include "math/types.h"
#include "room/command.h"

namespace camrig {

// One row of a track table, in the program's own frame. It is small because there are millions.
struct TrackSample {
  static constexpr std::uint32_t kUnoriented = std::numeric_limits<std::uint32_t>::max();

  Seconds time = 0;  // Since `TrackTable::start`, so that epoch stamps lose no digits.
  Vec3 position{};
  double interest = -1;                     // Negative if the row gives none.
  std::uint32_t orientation = kUnoriented;  // An index into `TrackTable::orientations`.
  std::uint16_t target = 0;                 // An index into `TrackTable::targets`.
  bool teleport = false;
};

struct TrackTable {
  // The sample as a room takes it.
  [[nodiscard]] TargetUpdate update(const TrackSample& sample) const;
  [[nodiscard]] Seconds duration() const { return samples.empty() ? 0 : samples.back().time; }
  // On the table's own clock.
  [[nodiscard]] Seconds middle() const { return start + (duration() / 2); }

  Seconds start = 0;                 // The first sample's time on the table's own clock.
  std::vector<std::string> targets;  // In order of name.
  // In order of time, then target. A table that was read has at least one, and no target has two
  // at one time.
  std::vector<TrackSample> samples;
  std::vector<Quat> orientations;
  std::string summary;  // What was read and what was left out: one line for standard error.
};

// Reads a file, or standard input if `path` is "-". An error names the file and the line.
Result<TrackTable> load_tracks(const std::string& path, const TableOptions& options);
Result<TrackTable> parse_tracks(std::string_view text, std::string_view source_name,
                                const TableOptions& options);

}  // namespace camrig
