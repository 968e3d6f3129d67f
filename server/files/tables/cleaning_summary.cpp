#include "files/tables/cleaning_summary.h"

#include <array>
#include <vector>

namespace camrig {
namespace {

struct RepairKind {
  std::uint64_t FeedCounts::* count;
  std::string_view one;
  std::string_view many;
};

constexpr std::array<RepairKind, 6> kRepairKinds{{
    {&FeedCounts::repeats, "repeat", "repeats"},
    {&FeedCounts::outliers, "outlier", "outliers"},
    {&FeedCounts::teleports, "teleport", "teleports"},
    {&FeedCounts::gaps, "gap", "gaps"},
    {&FeedCounts::reordered, "reordered", "reordered"},
    {&FeedCounts::dropped, "dropped", "dropped"},
}};

}  // namespace

FeedCounts count_cleaning(const TrackTable& tracks) {
  std::vector<std::pair<FeedFilter, Track>> feeds(tracks.targets.size());
  for (const TrackSample& row : tracks.samples) {
    const TargetUpdate update = tracks.update(row);
    auto& [filter, track] = feeds[row.target];
    filter.add({.time = row.time,
                .position = update.position,
                .orientation = update.orientation,
                .teleport = update.teleport},
               row.time, track);
    // A filter reads its track only for a sample that is late, and a table has none.
    track.forget_before(row.time);
  }
  FeedCounts total{.samples = tracks.samples.size()};
  for (auto& [filter, track] : feeds) {
    filter.end(track);
    for (const RepairKind& kind : kRepairKinds) {
      total.*kind.count += filter.counts().*kind.count;
    }
  }
  return total;
}

std::string repairs_text(const FeedCounts& counts) {
  std::string text;
  for (const RepairKind& kind : kRepairKinds) {
    if (const std::uint64_t count = counts.*kind.count; count > 0) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count,
                          count == 1 ? kind.one : kind.many);
    }
  }
  return text;
}

}  // namespace camrig
