// A generated football match.
#pragma once

#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "room/command.h"

namespace camrig::bench {

inline constexpr int kPlayers = 23;

inline std::vector<SetCamera> match_cameras() {
  const Value::List touchline{Vec3{-50, 3, 40}, Vec3{50, 3, 40}};
  const Value::List sources{"chase", "gantry", "touchline", "group"};
  return {{"chase", "chase", {{"target", "p0"}}},
          {"follow", "follow", {{"target", "p1"}}},
          {"orbit", "orbit", {{"target", "p2"}}},
          {"boom", "boom", {{"target", "p3"}}},
          {"gantry", "tripod", {{"target", "p0"}, {"position", Vec3{0, 20, 60}}, {"foresight", 1}}},
          {"touchline", "rail", {{"target", "p0"}, {"points", touchline}}},
          {"group", "group", {}},
          {"director", "director", {{"sources", sources}, {"foresight", 2}}}};
}

// Every number has all its digits, which is the worst case for a log's size.
inline FeedTargets players_at(Seconds time, int count = kPlayers) {
  FeedTargets feed{.time = time};
  for (int player = 0; player < count; ++player) {
    const double phase = (time * (0.05 + (0.004 * (player % kPlayers)))) + player;
    const Vec3 position{45 * std::sin(phase), 0, 30 * std::sin((1.7 * phase) + player)};
    feed.updates.push_back({.name = fmt::format("p{}", player), .position = position});
  }
  return feed;
}

}  // namespace camrig::bench
