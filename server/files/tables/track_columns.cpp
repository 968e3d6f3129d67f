#include "files/tables/track_columns.h"

#include <array>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace camrig::track_columns {
namespace {

constexpr std::array<std::pair<std::string_view, Metres>, 6> kLengthUnits{
    {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}}};

Result<> check_length_unit(std::string_view unit, const TableOptions& options) {
  const std::optional<double> scale = scale_for_unit(unit, options.frame);
  if (!scale || options.scale != Vec3{1, 1, 1}) {
    return {};
  }
  return invalid("the header says {}, but lengths in the {} frame are {}; add --scale {:g}", unit,
                 options.frame.name(), options.frame.length_unit(), *scale);
}

Result<> check_range(const Table& table, std::size_t x, const Vec3& written, Frame frame) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(frame.length_in(written[axis])) > limits::kCoordinateMetres) {
      return invalid_field(std::string_view("xyz").substr(axis, 1),
                           "{} is past the limit of {:g} m; if it means no value, use --missing",
                           quote(table.text(x + axis)), limits::kCoordinateMetres);
    }
  }
  return {};
}

}  // namespace

ColumnRole position_role(std::size_t axis, bool required) {
  const std::array<std::vector<std::string_view>, 3> headings{
      {{"x", "px", "tx", "posx", "positionx"},
       {"y", "py", "ty", "posy", "positiony"},
       {"z", "pz", "tz", "posz", "positionz"}}};
  constexpr std::array<std::string_view, 3> kIfFlat{
      "", "If the table is flat, with x and z on the ground, give --columns y=",
      "If the table is flat, with x and y on the ground, give --columns z= --frame z_up"};
  return {.name = headings.at(axis).front(),
          .headings = headings.at(axis),
          .required = required,
          .advice = kIfFlat.at(axis)};
}

Result<std::optional<RowPosition>> read_position(Table& table, std::size_t x,
                                                 const TableOptions& options) {
  const Vec3 up = options.frame.direction_out(kUp);
  Vec3 written{};
  bool placed = true;
  bool has_height = true;
  bool marked_missing = options.missing.has_value();
  for (int axis = 0; axis < 3; ++axis) {
    const auto cell = table.number(x + axis);
    CAMRIG_TRY(cell);
    if (const std::optional<double> value = *cell) {
      written[axis] = *value;
      marked_missing = marked_missing && value == options.missing;
    } else if (table.has(x + axis)) {
      (up[axis] != 0 ? has_height : placed) = false;
    }
  }
  if (!placed || marked_missing) {
    return std::nullopt;
  }
  written *= options.scale;
  CAMRIG_TRY(check_range(table, x, written, options.frame));
  return RowPosition{options.frame.point_in(written), has_height};
}

std::optional<double> scale_for_unit(std::string_view unit, Frame frame) {
  for (const auto& [name, metres] : kLengthUnits) {
    if (name == unit && unit != frame.length_unit()) {
      return frame.length_out(metres);
    }
  }
  return std::nullopt;
}

Result<> check_length_units(const Table& table, std::size_t x, const TableOptions& options) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    CAMRIG_TRY(check_length_unit(table.unit(x + axis), options));
  }
  return {};
}

TableSchema schema(const TableOptions& options) {
  return {.roles = {time_role(options),
                    {.name = "id", .headings = {"id", "target"}, .text = true},
                    position_role(0, true),
                    position_role(1, true),
                    position_role(2, true),
                    {.name = "qx"},
                    {.name = "qy"},
                    {.name = "qz"},
                    {.name = "qw"},
                    {.name = "yaw"},
                    {.name = "teleport"},
                    {.name = "interest"}},
          .usual_orders = {{kTime, kX, kX + 1, kX + 2},
                           {kTime, kX, kX + 1, kX + 2, kQx, kQx + 1, kQx + 2, kQx + 3},
                           {kTime, kId, kX, kX + 1, kX + 2},
                           {kTime, kId, kX, kX + 1, kX + 2, kYaw},
                           {kTime, kId, kX, kX + 1, kX + 2, kQx, kQx + 1, kQx + 2, kQx + 3}},
          .option = "--columns",
          .choices = options.columns};
}

Result<> check(const Table& table, const TableOptions& options) {
  if (!table.has(kTime)) {
    return invalid("--columns time must name a column");
  }
  for (std::size_t part = 1; part < 4; ++part) {
    if (table.has(kQx + part) != table.has(kQx)) {
      return invalid(
          "a quaternion needs all of qx, qy, qz and qw; name the rest with --columns\n"
          "The columns are {}",
          list_columns(table.header()));
    }
  }
  CAMRIG_TRY(check_length_units(table, kX, options));
  if (const Result<> checked = table.check_in_degrees(kYaw); !checked && !table.has(kQx)) {
    return invalid("{}; --columns yaw= leaves it out", checked.error().message);
  }
  return {};
}

}  // namespace camrig::track_columns
