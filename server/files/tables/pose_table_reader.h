#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "math/frame.h"

namespace camrig {

// The name of the one camera in a table that names none.
inline constexpr auto kUnnamedCamera = "camera";

// In the program's own frame.
struct PoseRow {
  Seconds time = 0;
  Vec3 position{};
  Quat orientation = kUnrotated;
  Degrees fov_degrees = 0;  // 0 if the table has none.
  std::uint32_t cut = 0;
  std::uint32_t camera = 0;  // Its index in the table's.
};

struct PoseTable {
  std::vector<std::string> cameras;
  std::vector<PoseRow> rows;  // At least one, in order of time. A camera's times all differ.
  bool has_cuts = false;      // Whether there is such a column.
};

// Reads what `bake` and `watch` write, or any table with a time, a position and a quaternion.
Result<PoseTable> load_pose_table(const std::string& path, Frame frame);
Result<PoseTable> parse_pose_table(std::string_view text, std::string_view source_name,
                                   Frame frame);

}  // namespace camrig
