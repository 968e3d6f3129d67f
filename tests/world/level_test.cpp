#include "world/level.h"

#include <cmath>
#include <limits>
#include <random>

#include <gmock/gmock.h>

#include "base/limits.h"
#include "support/matchers.h"
#include "world/triangle.h"

namespace camrig {
namespace {

using testing::HasSubstr;

constexpr Metres kAnywhere = std::numeric_limits<double>::infinity();

class Scatter {
 public:
  double number(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  Vec3 point(double reach) {
    return {number(-reach, reach), number(-reach, reach), number(-reach, reach)};
  }

  // Triangles of all sizes, among them lines, points and repeats.
  Mesh soup(std::uint32_t count, const Vec3& centre) {
    Mesh mesh;
    for (std::uint32_t n = 0; n < count; ++n) {
      const Vec3 a = centre + point(10);
      const Vec3 b = a + point(n % 20 == 0 ? 15 : 2);
      mesh.vertices.insert(mesh.vertices.end(),
                           {a, b, n % 7 == 0 ? a + (b - a) / 3.0 : a + point(2)});
      mesh.triangles.push_back({3 * n, (3 * n) + (n % 11 == 0 ? 0 : 1), (3 * n) + 2});
    }
    mesh.triangles.push_back({4, 4, 4});
    mesh.triangles.push_back(mesh.triangles[1]);
    return mesh;
  }

 private:
  std::mt19937_64 random_{7};
};

// Squares of one metre, from the origin along +X and +Z, turned by `tilt`.
std::shared_ptr<const Level> tiled_floor(std::uint32_t side, const Quat& tilt = kUnrotated) {
  Mesh mesh;
  for (std::uint32_t n = 0; n < (side + 1) * (side + 1); ++n) {
    const std::uint32_t row = n / (side + 1);
    mesh.vertices.push_back(tilt * Vec3(n % (side + 1), 0, row));
    if (n % (side + 1) < side && row < side) {
      mesh.triangles.push_back({n, n + 1, n + side + 2});
      mesh.triangles.push_back({n, n + side + 1, n + side + 2});
    }
  }
  return Level::build(mesh).value();
}

std::vector<Corners> all_corners(const Mesh& mesh, const Vec3& origin) {
  std::vector<Corners> all;
  all.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    all.push_back(
        {mesh.vertices[a] - origin, mesh.vertices[b] - origin, mesh.vertices[c] - origin});
  }
  return all;
}

// The least of a convex function on [0, 1], by ternary search.
template <typename Function>
double least_of(const Function& function) {
  double low = 0;
  double high = 1;
  for (int step = 0; step < 45; ++step) {
    const double third = (high - low) / 3;
    if (function(low + third) < function(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return function(low);
}

TEST(Level, RefusesAnUnsoundMeshAndSaysWhere) {
  const auto refusal = [](const Mesh& mesh) { return Level::build(mesh).error().message; };
  EXPECT_THAT(refusal({{kUp}, {}}), HasSubstr("at least one"));
  EXPECT_THAT(refusal({{kUp, kRight}, {{0, 1, 1}, {0, 1, 2}}}),
              HasSubstr("triangle 1 names vertex 2"));
  EXPECT_THAT(refusal({{kUp, {0, std::nan(""), 0}}, {{0, 0, 0}}}), HasSubstr("vertex 1"));
  EXPECT_THAT(refusal({{{2e9, 0, 0}}, {{0, 0, 0}}}), HasSubstr("within 1e+09 m"));
  EXPECT_TRUE(check_mesh_size(limits::kLevelVertices, limits::kLevelTriangles));
  EXPECT_FALSE(check_mesh_size(limits::kLevelVertices + 1, 1));
  EXPECT_FALSE(check_mesh_size(3, limits::kLevelTriangles + 1));
}

TEST(Level, ItsIdTellsMeshesApart) {
  Mesh mesh = tiled_floor(10)->mesh();
  const std::uint64_t id = Level::build(mesh).value()->id();
  EXPECT_EQ(id, tiled_floor(10)->id());
  std::swap(mesh.vertices[1], mesh.vertices[65]);
  EXPECT_NE(id, Level::build(mesh).value()->id());
}

TEST(Level, ASphereMeetsAFaceAnEdgeAndACornerWhereGeometrySays) {
  const auto floor = tiled_floor(1);
  const Hit face = floor->sweep({0.3, -2, 0.6}, {0.3, 2, 0.6}, 0.5).value_or(Hit{});
  EXPECT_NEAR(face.fraction, 1.5 / 4, 1e-10);
  EXPECT_EQ(face.normal, -kUp);
  const Hit edge = floor->sweep({-2, 0.3, 0.5}, {2, 0.3, 0.5}, 0.5).value_or(Hit{});
  EXPECT_NEAR(edge.fraction, (2 - 0.4) / 4, 1e-10);
  EXPECT_LT(glm::distance(edge.normal, {-0.8, 0.6, 0}), 1e-9);
  const Hit corner = floor->sweep({-0.2, 2, -0.3}, {-0.2, 0, -0.3}, 0.7).value_or(Hit{});
  EXPECT_NEAR(corner.fraction, (2 - 0.6) / 2, 1e-10);
  EXPECT_EQ(floor->sweep({0.5, 1, 0.5}, {0.5, -3, 0.5}, 0).value_or(Hit{}).fraction, 0.25);
}

TEST(Level, ASphereInTouchSlidesAndLeavesButDoesNotSink) {
  const Quat tilt = glm::normalize(Quat(1, 0.2, 0.3, 0.4));
  const auto floor = tiled_floor(8, tilt);
  const Vec3 start = tilt * Vec3(0.3, 0.25, 0.4);
  EXPECT_FALSE(floor->sweep(start, tilt * Vec3(7.7, 0.25, 6.1), 0.25));
  EXPECT_FALSE(floor->sweep(start, tilt * Vec3(0.3, 1, 0.4), 0.5));
  EXPECT_EQ(floor->sweep(start, tilt * Vec3(0.3, 0.2, 0.4), 0.5).value_or(Hit{1}).fraction, 0);
}

TEST(Level, NoLineSlipsThroughASeamAndOneMayEndOnTheFloor) {
  const Quat tilt = glm::normalize(Quat(1, 0.2, 0.3, 0.4));
  const auto floor = tiled_floor(4, tilt);
  Scatter scatter;
  for (int n = 0; n < 500; ++n) {
    const double along = n % 2 == 0 ? 2 : scatter.number(1, 3);
    const Vec3 seam = tilt * Vec3(along, 0, along);
    const Vec3 arm = tilt * (scatter.point(1) + Vec3(0, 1.1, 0));
    ASSERT_TRUE(floor->blocked(seam + arm, seam - arm));
    ASSERT_FALSE(floor->blocked(seam + arm, seam));
  }
}

TEST(Triangle, AgreesWithANumericalSearch) {
  Scatter scatter;
  for (const Corners& corners : all_corners(scatter.soup(60, {}), {})) {
    const Triangle triangle(corners);
    const Metres searched = least_of([&](double u) {
      const Vec3 foot = corners[0] + ((corners[1] - corners[0]) * u);
      return least_of([&](double v) { return glm::length(foot + ((corners[2] - foot) * v)); });
    });
    ASSERT_NEAR(triangle.contact_at({}).distance, searched, 1e-5);

    const Vec3 way = (corners[0] + scatter.point(1)) * 1.5;
    const auto distance = [&](double t) { return triangle.contact_at(way * t).distance; };
    const std::optional<Hit> hit = triangle.sweep(way, 0.5, 1);
    ASSERT_EQ(hit.has_value(), least_of(distance) < 0.5);
    if (hit) {
      ASSERT_NEAR(distance(hit->fraction), 0.5, 1e-9);
      ASSERT_GT(distance(hit->fraction - 1e-6), 0.5);
    }
  }
}

struct EveryTriangle {
  Contact nearest{.distance = kAnywhere};
  Hit hit{.fraction = 2};
  bool blocked = false;
};

EveryTriangle try_every_triangle(const Mesh& mesh, const Vec3& from, const Vec3& to,
                                 Metres radius) {
  EveryTriangle found;
  for (const Corners& corners : all_corners(mesh, from)) {
    const Triangle triangle(corners);
    const Contact contact = triangle.contact_at({});
    found.nearest = contact.distance < found.nearest.distance ? contact : found.nearest;
    const Hit hit = triangle.sweep(to - from, radius, 1).value_or(Hit{2});
    found.hit = hit.fraction < found.hit.fraction ? hit : found.hit;
    const double crossing = Ray(to - from).crossing(corners).value_or(0);
    found.blocked = found.blocked || (crossing > 0 && crossing < 1);
  }
  return found;
}

TEST(Level, GivesTheSameBitsAsTryingEveryTriangleNearAndFarFromTheOrigin) {
  Scatter scatter;
  for (const Vec3& centre : {Vec3(0), Vec3(9e8, -3e7, 5e5)}) {
    Mesh mesh = scatter.soup(200, centre);
    // An outlier drags the tree's own centre away from the rest.
    mesh.vertices.emplace_back(0);
    mesh.triangles.push_back({600, 600, 600});
    const auto level = Level::build(mesh).value();
    int hits = 0;
    for (int n = 0; n < 200; ++n) {
      const Vec3 from = centre + scatter.point(11);
      const Vec3 to = from + (n % 5 == 0 ? kRight * 8.0 : scatter.point(10));
      const Metres radius = scatter.number(0.01, 1);
      const EveryTriangle expected = try_every_triangle(mesh, from, to, radius);

      const Contact nearest = level->nearest(from, kAnywhere).value_or(Contact{});
      ASSERT_EQ(nearest.distance, expected.nearest.distance);
      ASSERT_EQ(nearest.point, expected.nearest.point + from);
      ASSERT_EQ(level->nearest(from, radius).has_value(), nearest.distance <= radius);
      const Hit hit = level->sweep(from, to, radius).value_or(Hit{2});
      ASSERT_EQ(hit.fraction, expected.hit.fraction);
      ASSERT_EQ(hit.normal, expected.hit.normal);
      ASSERT_EQ(level->blocked(from, to), expected.blocked);
      hits += expected.blocked ? 1 : 0;
    }
    EXPECT_GT(hits, 10);
    EXPECT_LT(hits, 190);
  }
}

}  // namespace
}  // namespace camrig
