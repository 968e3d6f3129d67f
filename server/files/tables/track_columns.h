#pragma once

#include <cstddef>
#include <optional>

#include "base/result.h"
#include "files/tables/columns.h"
#include "files/tables/table.h"
#include "files/tables/table_options.h"

// The columns of a track table.
namespace camrig::track_columns {

// Indices into the schema's roles.
inline constexpr std::size_t kTime = 0;
inline constexpr std::size_t kId = 1;
inline constexpr std::size_t kX = 2;   // Then y and z.
inline constexpr std::size_t kQx = 5;  // Then qy, qz and qw.
inline constexpr std::size_t kYaw = 9;
inline constexpr std::size_t kTeleport = 10;
inline constexpr std::size_t kInterest = 11;

TableSchema schema(const TableOptions& options);

// The role x, y or z, which other tables have too.
ColumnRole position_role(std::size_t axis, bool required);

// A row's position in the program's frame. With no height written, it lies on the ground.
struct RowPosition {
  Vec3 position{};
  bool has_height = true;
};

// None if the row marks it as missing, or leaves a horizontal coordinate empty. An axis that has no
// column is 0. `x` is the first of three roles.
Result<std::optional<RowPosition>> read_position(Table& table, std::size_t x,
                                                 const TableOptions& options);

// How many of the frame's units make one `unit`. None if that is its own, or is no length.
std::optional<double> scale_for_unit(std::string_view unit, Frame frame);

// Refuses a heading whose unit of length contradicts the options. `x` is the first of three roles.
Result<> check_length_units(const Table& table, std::size_t x, const TableOptions& options);

// Refuses a set of columns that is incomplete, or whose headings contradict the options.
Result<> check(const Table& table, const TableOptions& options);

}  // namespace camrig::track_columns
