#include "world/triangle_tree.h"

#include <BulletCollision/BroadphaseCollision/btQuantizedBvh.h>

namespace camrig {

// Bullet sorts the triangles into a binary tree, which is then folded into one of four branches.
class TriangleTree::Builder : private btQuantizedBvh {
 public:
  Builder(const Mesh& mesh, const Vec3& centre) {
    const auto corner = [&](std::uint32_t vertex) {
      const glm::vec3 local(mesh.vertices[vertex] - centre);
      return btVector3(local.x, local.y, local.z);
    };
    const btOptimizedBvhNode blank{btVector3(0, 0, 0), btVector3(0, 0, 0), kNoEscape};
    const auto count = static_cast<int>(mesh.triangles.size());
    m_leafNodes.resize(count, blank);
    for (int number = 0; number < count; ++number) {
      btOptimizedBvhNode& leaf = m_leafNodes[number];
      leaf.m_triangleIndex = number;
      leaf.m_aabbMinOrg = leaf.m_aabbMaxOrg = corner(mesh.triangles[number][0]);
      for (const std::uint32_t vertex : mesh.triangles[number]) {
        leaf.m_aabbMinOrg.setMin(corner(vertex));
        leaf.m_aabbMaxOrg.setMax(corner(vertex));
      }
    }
    m_contiguousNodes.resize(2 * count, blank);
    m_curNodeIndex = 0;
    buildTree(0, count);
    m_leafNodes.clear();
  }

  // Appends the subtree at `top`, and returns its place.
  std::uint32_t fold(int top, std::vector<Node>& nodes) const {
    std::array<int, kWidth> branches{top};
    Node node{.count = 1};
    while (node.count < kWidth) {
      int& widest = *std::ranges::max_element(branches.begin(), branches.begin() + node.count, {},
                                              [&](int branch) { return openness(branch); });
      if (is_leaf(widest)) {
        break;
      }
      ++widest;
      branches[node.count++] =
          widest + (is_leaf(widest) ? 1 : m_contiguousNodes[widest].m_escapeIndex);
    }

    const auto place = static_cast<std::uint32_t>(nodes.size());
    nodes.emplace_back();
    for (int lane = 0; lane < node.count; ++lane) {
      const btOptimizedBvhNode& branch = m_contiguousNodes[branches[lane]];
      for (int axis = 0; axis < 3; ++axis) {
        node.low[axis][lane] = branch.m_aabbMinOrg.m_floats[axis];
        node.high[axis][lane] = branch.m_aabbMaxOrg.m_floats[axis];
      }
      node.children[lane] =
          is_leaf(branches[lane]) ? kLeaf + branch.m_triangleIndex : fold(branches[lane], nodes);
    }
    nodes[place] = node;
    return place;
  }

 private:
  static constexpr int kNoEscape = -1;

  [[nodiscard]] bool is_leaf(int index) const {
    return m_contiguousNodes[index].m_escapeIndex == kNoEscape;
  }

  // The largest box is the most worth opening. A leaf cannot be opened.
  [[nodiscard]] float openness(int index) const {
    const btOptimizedBvhNode& node = m_contiguousNodes[index];
    return is_leaf(index) ? -1 : (node.m_aabbMaxOrg - node.m_aabbMinOrg).length2();
  }
};

TriangleTree::TriangleTree(const Mesh& mesh) {
  // Floats are finest where most of the triangles are.
  for (const auto& triangle : mesh.triangles) {
    centre_ += mesh.vertices[triangle[0]];
  }
  centre_ /= static_cast<double>(mesh.triangles.size());
  Builder(mesh, centre_).fold(0, nodes_);
  nodes_.shrink_to_fit();
}

}  // namespace camrig
