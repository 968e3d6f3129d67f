#include "files/exports/pose_table.h"

#include <array>
#include <charconv>
#include <iterator>
#include <limits>

#include <csv.h>
#include <fmt/format.h>

namespace camrig {

void append_name(std::string& table, std::string_view name) {
  // A spreadsheet runs a cell that starts with one of these as a formula.
  const std::size_t first = name.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos && name.find_first_of("=+-@") == first;
  const std::string text = formula ? fmt::format("'{}", name) : std::string(name);
  if (text.find_first_of(",;\" \t\r\n") == std::string::npos) {
    table += text;
  } else {
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    table += quoted;
  }
  table += ',';
}

void append_decimal(std::string& table, double number, int decimals, char separator) {
  // Room for any double. This is a sixth of a bake's time with fmt 9, which is far slower at it.
  std::array<char, std::numeric_limits<double>::max_exponent10 + 32> digits;  // NOLINT(*-init)
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                        std::chars_format::fixed, decimals)
                              .ptr;
  const std::string_view text(digits.data(), end);
  const bool is_minus_zero =
      text[0] == '-' && text.find_first_not_of("0.", 1) == std::string_view::npos;
  table += text.substr(is_minus_zero ? 1 : 0);
  table += separator;
}

void append_placement(std::string& table, const Pose& pose, Frame frame, char separator) {
  const Vec3 position = frame.point_out(pose.position);
  const Quat orientation = frame.rotation_out(pose.orientation);
  for (const double coordinate : {position.x, position.y, position.z}) {
    append_decimal(table, coordinate, 6, separator);
  }
  for (const double part : {orientation.x, orientation.y, orientation.z, orientation.w}) {
    append_decimal(table, part, 9, separator);
  }
}

void append_pose_row(std::string& table, std::string_view camera, const Pose& pose, Frame frame) {
  append_decimal(table, pose.time, 6, ',');
  append_name(table, camera);
  append_placement(table, pose, frame, ',');
  append_decimal(table, pose.fov_degrees, 6, ',');
  fmt::format_to(std::back_inserter(table), "{}\n", pose.cut);
}

}  // namespace camrig
