#include "files/tables/pose_table_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "base/limits.h"
#include "base/text.h"
#include "files/tables/table.h"
#include "files/tables/track_columns.h"
#include "files/text_file.h"

namespace camrig {
namespace {

// Indices into the schema's roles.
constexpr std::size_t kPoseTime = 0;
constexpr std::size_t kPoseCamera = 1;
constexpr std::size_t kPoseX = 2;  // Then y, z, qx, qy, qz, qw, fov and cut.
constexpr std::size_t kPoseFov = kPoseX + 7;
constexpr std::size_t kPoseCut = kPoseX + 8;
constexpr std::size_t kPoseNumbers = 9;

TableSchema pose_schema() {
  TableSchema schema{
      .roles = {time_role({}), {.name = "camera", .text = true}},
      .usual_orders = {{0, 2, 3, 4, 5, 6, 7, 8}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    schema.roles.push_back(track_columns::position_role(axis, true));
    schema.roles.back().advice = {};
  }
  for (const std::string_view name : {"qx", "qy", "qz", "qw"}) {
    schema.roles.push_back({.name = name, .required = true});
  }
  schema.roles.push_back({.name = "fov"});
  schema.roles.push_back({.name = "cut"});
  return schema;
}

Result<> check_pose_units(const Table& table, Frame frame) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const std::string_view unit = table.unit(kPoseX + axis);
        track_columns::scale_for_unit(unit, frame)) {
      return invalid(
          "the header says {}, but lengths in the {} frame are {}; convert them, or give the "
          "table's --frame",
          unit, frame.name(), frame.length_unit());
    }
  }
  return table.check_in_degrees(kPoseFov);
}

// Undoes `append_name`'s guard against formulas.
std::string camera_named_by(std::string_view cell) {
  const bool guarded =
      cell.starts_with('\'') && cell.find_first_of("=+-@") == cell.find_first_not_of(' ', 1);
  return std::string(cell.substr(guarded ? 1 : 0));
}

Result<PoseRow> read_pose_row(Table& table, const TableSchema& schema, Frame frame) {
  const Result<Seconds> time = table.seconds(kPoseTime, table.times_per_second(kPoseTime, {}));
  CAMRIG_TRY(time);
  if (std::abs(*time) > limits::kClockSeconds) {
    return invalid_field("time", "must be at most {:g} s", limits::kClockSeconds);
  }
  std::array<double, kPoseNumbers> numbers{};
  for (std::size_t at = 0; at < kPoseNumbers; ++at) {
    const auto cell = table.number(kPoseX + at);
    CAMRIG_TRY(cell);
    constexpr double kLargest = std::numeric_limits<std::uint32_t>::max();
    numbers.at(at) = cell->value_or(0);
    const std::string_view role = schema.roles[kPoseX + at].name;
    if (table.has(kPoseX + at) && !*cell) {
      return invalid_field(role, "has no value");
    }
    if (std::abs(numbers.at(at)) > kLargest) {
      return invalid_field(role, "must be at most {:g}", kLargest);
    }
  }
  const auto [x, y, z, qx, qy, qz, qw, fov, cut] = numbers;
  const Quat orientation(qw, qx, qy, qz);
  if (std::abs(glm::length(orientation) - 1) > 0.01) {
    return invalid("qx, qy, qz and qw must be a unit quaternion");
  }
  if (fov < 0 || fov >= 180) {
    return invalid_field("fov", "must be from 0 to under 180 degrees, not {:g}", fov);
  }
  return PoseRow{*time, frame.point_in({x, y, z}), frame.rotation_in(glm::normalize(orientation)),
                 fov, static_cast<std::uint32_t>(std::abs(cut))};
}

Result<> put_poses_in_order(PoseTable& poses, std::string_view source_name, bool has_names) {
  const auto place = [](const PoseRow& row) { return std::tie(row.time, row.camera); };
  std::ranges::stable_sort(poses.rows, {}, place);
  const auto repeats = std::ranges::unique(poses.rows, [&](const PoseRow& a, const PoseRow& b) {
    return place(a) == place(b) && a.position == b.position && a.orientation == b.orientation;
  });
  poses.rows.erase(repeats.begin(), repeats.end());
  if (const auto twice = std::ranges::adjacent_find(poses.rows, {}, place);
      twice != poses.rows.end()) {
    return invalid("{} has two poses at {:.6f} s for camera {}; a take has one at each time{}",
                   source_name, twice->time, quote(poses.cameras[twice->camera]),
                   has_names ? "" : ", so several cameras need a column named camera");
  }
  return {};
}

}  // namespace

Result<PoseTable> load_pose_table(const std::string& path, Frame frame) {
  const auto text = read_text(path, limits::kTableBytes);
  CAMRIG_TRY(text);
  return parse_pose_table(*text, source_name_of(path), frame);
}

Result<PoseTable> parse_pose_table(std::string_view text, std::string_view source_name,
                                   Frame frame) {
  const TableSchema schema = pose_schema();
  auto table = Table::open(text, source_name, schema);
  CAMRIG_TRY(table);
  if (const Result<> checked = check_pose_units(*table, frame); !checked) {
    return table->at_header(checked.error());
  }
  PoseTable poses{.has_cuts = table->has(kPoseCut)};
  std::map<std::string, std::uint32_t> indices;
  const auto read_row = [&]() -> Result<> {
    Result<PoseRow> row = read_pose_row(*table, schema, frame);
    CAMRIG_TRY(row);
    const std::string name =
        table->has(kPoseCamera) ? camera_named_by(table->text(kPoseCamera)) : kUnnamedCamera;
    const auto [entry, is_new] =
        indices.try_emplace(name, static_cast<std::uint32_t>(indices.size()));
    if (is_new) {
      CAMRIG_TRY(check_name("camera", name));
      poses.cameras.push_back(name);
    }
    if (indices.size() > limits::kCamerasPerRoom) {
      return fail(ErrorCode::ResourceExhausted, "more cameras than a room can hold");
    }
    row->camera = entry->second;
    poses.rows.push_back(*row);
    return {};
  };
  CAMRIG_TRY(table->for_each_row(read_row));
  if (poses.rows.empty()) {
    return invalid("{} has no rows below its header", source_name);
  }
  CAMRIG_TRY(put_poses_in_order(poses, source_name, table->has(kPoseCamera)));
  return poses;
}

}  // namespace camrig
