#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "math/frame.h"
#include "math/types.h"

namespace camrig {

// From a role, such as "time", to the name of a column, its number counted from 1, or "" for none.
using ColumnChoices = std::map<std::string, std::string, std::less<>>;

// How to read tables. Each is the command-line option of the same name in docs/tables.md.
struct TableOptions {
  ColumnChoices columns;
  ColumnChoices event_columns;
  std::optional<double> times_per_second;  // From --time-unit or --rate.
  bool frame_numbers = false;  // --rate was given, so a column named "frame" is the time.
  Frame frame;
  Vec3 scale{1, 1, 1};  // For the table's own x, y and z.
  std::optional<double> missing;
  // The body's own axes, as the table's x, y and z. By default they are those of the frame.
  std::optional<Vec3> forward;
  std::optional<Vec3> up;
  // Not an option: the middle of the tracks that this table goes with. It decides which side of
  // midnight a time of day lies on.
  std::optional<Seconds> time_near;
};

}  // namespace camrig
