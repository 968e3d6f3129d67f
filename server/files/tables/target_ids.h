#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "base/result.h"
#include "files/tables/table.h"
#include "files/tables/track_table.h"

// Telling targets apart in a track table that has no column named id.
namespace camrig {

// Headings such as "name" and "player" often mean an id, but not always.
bool may_have_id_column(const Table& table);

// Reads `table` to its end, and returns the column under such a heading that holds ids, if any.
Result<std::optional<std::size_t>> find_id_column(Table& table);

// Whether samples that were read as one target, in order of time, leap to and fro between paths.
bool alternate_between_paths(std::span<const TrackSample> samples);

}  // namespace camrig
