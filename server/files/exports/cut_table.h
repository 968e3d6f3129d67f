#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "camera/pose.h"

namespace camrig {

// Where one of a camera's shots begins.
struct ShotStart {
  Seconds time = 0;
  std::string_view reason;  // As docs/tables.md lists them.
  bool blended = false;
  Direction direction;  // Empty, except on a director.

  [[nodiscard]] std::string_view transition() const { return blended ? "blend" : "cut"; }
};

// Finds the start of each shot in one camera's poses, of which some may be missing.
class ShotSpotter {
 public:
  std::optional<ShotStart> next(const Pose& pose);

 private:
  std::optional<std::uint32_t> cut_;
  std::optional<Seconds> since_;
};

inline constexpr std::string_view kCutTableHeader =
    "time,camera,transition,reason,event,source,framing,subject,other\n";

// Makes a cut table's rows from the poses of any number of cameras.
class CutTable {
 public:
  // Appends a line if `pose` is the first that is seen of its shot.
  void append_row(std::string& table, std::string_view camera, const Pose& pose);

 private:
  std::map<std::string, ShotSpotter, std::less<>> cameras_;
};

}  // namespace camrig
