#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "camera/director/forecast.h"
#include "camera/director/own_shot.h"
#include "camera/director/sources.h"

namespace camrig::director {

// The last few shots that the director chose, the latest first, as digests.
using RecentShots = std::array<std::uint64_t, 4>;

// What a director has to go on.
struct Situation {
  const Moment& moment;
  const Style& style;
  std::span<const Listed> cast;
  std::span<const Source> sources;
  const RecentShots& recent;
  // What is on air: one of these two, or neither.
  const Source* source = nullptr;
  const OwnShot* own = nullptr;
  Seconds age = 0;
  bool stuck = false;  // Behind a wall, whatever the forecast says.
};

// A shot to cut to now. The names are as in `Direction`, and belong to the situation.
struct Decision {
  std::string_view source;
  std::optional<Staging> own;  // Unless it is a source.
  std::string_view subject;
  std::string_view other;
  CutReason reason = CutReason::Opening;
  std::string_view event;
  std::uint64_t digest = 0;
};

// Nothing, if the shot on air should stay, or there is nothing to show.
std::optional<Decision> decide(const Situation& situation);

}  // namespace camrig::director
