#include "files/tables/target_ids.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "base/limits.h"
#include "base/text.h"
#include "files/tables/cells.h"

namespace camrig {
namespace {

// "name", or one of the nouns alone or followed by "id" or "name".
bool is_id_heading(std::string_view key) {
  static constexpr std::array<std::string_view, 12> kNouns{"target", "player",  "object", "entity",
                                                           "track",  "agent",   "actor",  "person",
                                                           "body",   "vehicle", "car",    "drone"};
  return key == "name" || std::ranges::any_of(kNouns, [key](std::string_view noun) {
           const std::string_view rest = key.substr(std::min(noun.size(), key.size()));
           return key.starts_with(noun) && (rest.empty() || rest == "id" || rest == "name");
         });
}

struct IdCandidate {
  // Ids are on nearly every row, and recur. Labels of waypoints or of video frames do not.
  [[nodiscard]] bool holds_ids(std::size_t rows) const {
    return filled * 10 >= rows * 9 && values.size() * 2 <= filled &&
           values.size() <= limits::kTargetsPerRoom;
  }

  std::size_t column = 0;
  std::size_t filled = 0;
  std::set<std::string> values;
};

std::vector<IdCandidate> id_candidates(const Table& table) {
  std::vector<IdCandidate> candidates;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (!table.uses(column) && is_id_heading(table.header()[column].key)) {
      candidates.push_back({.column = column});
    }
  }
  return candidates;
}

}  // namespace

bool may_have_id_column(const Table& table) {
  return !id_candidates(table).empty();
}

Result<std::optional<std::size_t>> find_id_column(Table& table) {
  std::vector<IdCandidate> candidates = id_candidates(table);
  std::size_t rows = 0;
  const auto tally_row = [&]() -> Result<> {
    ++rows;
    for (IdCandidate& candidate : candidates) {
      if (const std::string_view cell = table.text_in(candidate.column); !is_no_value(cell)) {
        ++candidate.filled;
        if (candidate.values.size() <= limits::kTargetsPerRoom) {
          candidate.values.emplace(cell);
        }
      }
    }
    return {};
  };
  CAMRIG_TRY(table.for_each_row(tally_row));
  std::erase_if(candidates, [rows](const IdCandidate& one) { return !one.holds_ids(rows); });
  // Beside a column that varies, a constant one is something else, such as a race's track.
  const auto is_constant = [](const IdCandidate& one) { return one.values.size() == 1; };
  if (std::ranges::all_of(candidates, is_constant)) {
    return candidates.size() == 1 ? std::optional(candidates.front().column) : std::nullopt;
  }
  std::erase_if(candidates, is_constant);
  if (candidates.size() > 1) {
    const auto heading = [&](std::size_t at) {
      return quote(table.header()[candidates[at].column].text);
    };
    return table.at_header(
        invalid("{} and {} could both tell targets apart; choose with --columns id=NAME, or say "
                "that there is one target with --columns id=",
                heading(0), heading(1))
            .value());
  }
  return candidates.front().column;
}

// Among N paths, a sample is far nearer to the one N before it than to the one just before. Noise
// does that now and then, but not at the same N for a fifth of the samples.
bool alternate_between_paths(std::span<const TrackSample> samples) {
  constexpr std::size_t kMostPaths = 64;
  constexpr Seconds kLongestTurn = 1.1;  // Feeds of 1 Hz are within it, and no real lap is.
  constexpr Metres kLeastLeap = 0.25;
  constexpr double kTimesNearer = 8;
  constexpr std::size_t kLeastReturns = 8;
  // A long table is judged by stretches from all over it.
  constexpr std::size_t kStretch = 256;
  const std::size_t stride = kStretch * (1 + (samples.size() / (kStretch * 64)));

  std::array<std::size_t, kMostPaths + 1> returns{};
  std::size_t judged = 0;
  for (std::size_t at = 1; at < samples.size(); ++at) {
    if (at % stride >= kStretch) {
      continue;
    }
    ++judged;
    const TrackSample& sample = samples[at];
    const Metres leap = glm::distance(sample.position, samples[at - 1].position);
    for (std::size_t back = 2; leap >= kLeastLeap && back <= std::min(at, kMostPaths); ++back) {
      const TrackSample& earlier = samples[at - back];
      if (sample.time - earlier.time <= kLongestTurn &&
          glm::distance(sample.position, earlier.position) * kTimesNearer < leap) {
        ++returns.at(back);
      }
    }
  }
  const std::size_t most = std::ranges::max(returns);
  return most >= kLeastReturns && most * 5 > judged;
}

}  // namespace camrig
