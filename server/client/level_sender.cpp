#include "client/level_sender.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "client/session.h"

namespace camrig::client {
namespace {

constexpr std::size_t kCornersInPart = std::size_t{3} * 4000;
// The last reply waits for the server to index the level.
constexpr Duration kIndexingPerTriangle{20e-6};

Result<> check_corners(std::span<const std::uint32_t> corners, std::size_t vertices) {
  if (corners.size() % 3 != 0) {
    return invalid_field("triangles", "must have three indices for each triangle, not {} in all",
                         corners.size());
  }
  if (corners.empty() && vertices > 0) {
    return invalid_field(
        "triangles", "are missing, though there are vertices; to remove the level, send neither");
  }
  const auto stray = std::ranges::find_if(corners, [&](auto index) { return index >= vertices; });
  if (stray != corners.end()) {
    return invalid_field("triangles", "has the index {}, but there are {} vertices", *stray,
                         vertices);
  }
  return {};
}

// With only the vertices that `corners` use, numbered afresh.
void write_level_part(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                      v1::Mesh& part) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  for (const std::uint32_t corner : corners) {
    const auto [number, is_new] =
        numbers.try_emplace(corner, static_cast<std::uint32_t>(numbers.size()));
    if (is_new) {
      const Vec3& vertex = vertices[corner];
      for (const double axis : {vertex.x, vertex.y, vertex.z}) {
        part.add_vertices(axis);
      }
    }
    part.add_triangles(number->second);
  }
}

// A part that the server refuses makes it drop those that it holds.
void drop_held_parts(Session& session) {
  v1::ClientMessage message;
  message.mutable_set_level()->set_more(true);
  message.mutable_set_level()->mutable_mesh()->add_triangles(0);
  static_cast<void>(session.request(message));
}

}  // namespace

Result<> LevelSender::send(Session& session, std::span<const Vec3> vertices,
                           std::span<const std::uint32_t> triangles) {
  CAMRIG_TRY(check_corners(triangles, vertices.size()));
  if (std::exchange(unfinished_, true)) {
    drop_held_parts(session);
  }
  const Duration indexing = kIndexingPerTriangle * (static_cast<double>(triangles.size()) / 3);
  for (bool more = true; more;) {
    const std::size_t count = std::min(triangles.size(), kCornersInPart);
    more = count < triangles.size();
    v1::ClientMessage message;
    message.mutable_set_level()->set_more(more);
    write_level_part(vertices, triangles.first(count),
                     *message.mutable_set_level()->mutable_mesh());
    CAMRIG_TRY(session.request(message, more ? Duration() : indexing));
    triangles = triangles.subspan(count);
  }
  unfinished_ = false;
  return {};
}

}  // namespace camrig::client
