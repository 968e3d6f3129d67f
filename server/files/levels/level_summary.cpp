#include "files/levels/level_summary.h"

#include <algorithm>
#include <cmath>

#include "files/text_file.h"
#include "world/box.h"

namespace camrig {
namespace {

// A target may be tracked by its centre, and stand at the level's very edge.
constexpr Metres kLevelFitMargin = 1;

// Vertices that no triangle uses do not count.
Box bounds_of_level(const Mesh& mesh) {
  Box bounds;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) {
      bounds.cover(mesh.vertices[vertex]);
    }
  }
  return bounds;
}

// To the millimetre, and never "-0".
std::string level_span_text(Metres low, Metres high) {
  const auto rounded = [](Metres length) { return (std::round(length * 1000) / 1000) + 0.0; };
  return fmt::format("{} to {}", rounded(low), rounded(high));
}

}  // namespace

std::string level_summary(const Mesh& mesh) {
  const auto [low, high] = bounds_of_level(mesh);
  return fmt::format("{}; x {}, y {}, z {} m, with y up",
                     counted(mesh.triangles.size(), "triangle"), level_span_text(low.x, high.x),
                     level_span_text(low.y, high.y), level_span_text(low.z, high.z));
}

std::optional<std::string> level_misfit(const Mesh& mesh, const TrackTable& tracks) {
  Box space = bounds_of_level(mesh);
  // A floor or a landscape has no roof, and things fly over it.
  space.high.y += std::max(space.high.x - space.low.x, space.high.z - space.low.z);
  const auto is_outside = [&](const TrackSample& sample) {
    return !space.meets(sample.position, Vec3(0), kLevelFitMargin);
  };
  const auto outside = static_cast<std::size_t>(std::ranges::count_if(tracks.samples, is_outside));
  if (2 * outside <= tracks.samples.size()) {
    return std::nullopt;
  }
  return fmt::format(
      "warning: {}% of the tracks' samples lie outside the level's bounds; check --level-scale and "
      "--level-frame, or a scene's level_scale and level_frame",
      100 * outside / tracks.samples.size());
}

}  // namespace camrig
