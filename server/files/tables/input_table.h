#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "files/tables/table_options.h"
#include "math/types.h"
#include "world/controls.h"

namespace camrig {

// What a driver does to one camera or target over time. Times are on the table's clock.
struct InputTrack {
  struct Key {
    Seconds time = 0;
    double value = 0;
  };
  // Yaw, pitch, roll, zoom and the two pans are totals. The three move axes follow them.
  static constexpr std::size_t kTotals = 6;
  static constexpr std::size_t kChannels = kTotals + 3;

  // The state to apply in the tick that ends at `time`, with no sequence number.
  [[nodiscard]] InputState during_tick(Seconds time, Seconds tick_length) const;

  // Exactly one of these two.
  std::string camera;
  std::string target;
  std::size_t line = 0;  // Of its first row in the file.
  Seconds start = 0;     // Of its earliest row.
  // Each in order of time, and zero before its first key.
  std::array<std::vector<Key>, kChannels> channels;
};

struct InputTable {
  std::string source_name;
  Seconds start = 0;
  Seconds end = 0;
  std::vector<InputTrack> tracks;  // A table that was read has at least one.
};

// Of the options, only the unit of time and the frame apply. An error names the file and the line.
Result<InputTable> load_inputs(const std::string& path, const TableOptions& options);
Result<InputTable> parse_inputs(std::string_view text, std::string_view source_name,
                                const TableOptions& options);

}  // namespace camrig
