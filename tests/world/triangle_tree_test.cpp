#include "world/triangle_tree.h"

#include <gmock/gmock.h>

namespace camrig {
namespace {

TEST(TriangleTree, ProposesOnlyTheFirstOfExactCopies) {
  // Vertex 3 repeats vertex 0, and vertex 4 misses it by less than a float can tell.
  Mesh mesh{.vertices = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {1 + 1e-12, 0, 0}}};
  for (int copy = 0; copy < 100; ++copy) {
    mesh.triangles.insert(mesh.triangles.end(), {{3, 1, 2}, {0, 1, 2}, {4, 1, 2}, {1, 2, 0}});
  }
  mesh.triangles.push_back({0, 0, 1});
  std::vector<std::uint32_t> proposed;
  TriangleTree(mesh).around(Vec3(0), 9, [&](std::uint32_t number) {
    proposed.push_back(number);
    return 9.0;
  });
  EXPECT_THAT(proposed, testing::UnorderedElementsAre(0, 2, 3, 400));
}

}  // namespace
}  // namespace camrig
