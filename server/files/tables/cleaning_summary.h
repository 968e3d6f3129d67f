#pragma once

#include <string>

#include "files/tables/track_table.h"
#include "world/feed_filter.h"

namespace camrig {

// What a room will do to the table's samples, over all its targets.
FeedCounts count_cleaning(const TrackTable& tracks);

// Such as "12 repeats, 1 outlier". Empty for a clean feed.
std::string repairs_text(const FeedCounts& counts);

}  // namespace camrig
