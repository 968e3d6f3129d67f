#include "world/triangle_tree.h"

#include <BulletCollision/BroadphaseCollision/btQuantizedBvh.h>

#include "math/state_hash.h"

namespace camrig {
namespace {

// The rising numbers of the triangles that repeat no earlier one. A repeat ties with its original
// in every query, and loses. The same corners in another order round differently, so they stay.
std::vector<std::uint32_t> distinct_triangles(const Mesh& mesh) {
  struct Entry {
    std::uint32_t digest;  // Spares most comparisons a visit to the mesh.
    std::uint32_t number;
  };
  std::vector<Entry> entries;
  entries.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    StateHash hash;
    hash.add(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
    entries.push_back({static_cast<std::uint32_t>(hash.value() >> 32U),
                       static_cast<std::uint32_t>(entries.size())});
  }
  const auto coordinates = [&](const Entry& entry) {
    const auto& corners = mesh.triangles[entry.number];
    const Vec3& a = mesh.vertices[corners[0]];
    const Vec3& b = mesh.vertices[corners[1]];
    const Vec3& c = mesh.vertices[corners[2]];
    return std::array{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z};
  };
  const auto before = [&](const Entry& one, const Entry& other) {
    return one.digest != other.digest ? one.digest < other.digest
                                      : coordinates(one) < coordinates(other);
  };
  std::ranges::stable_sort(entries, before);
  std::vector<bool> repeats(entries.size());
  for (std::size_t at = 1; at < entries.size(); ++at) {
    repeats[entries[at].number] = !before(entries[at - 1], entries[at]);
  }
  std::vector<std::uint32_t> numbers;
  numbers.reserve(repeats.size());
  for (std::uint32_t number = 0; number < repeats.size(); ++number) {
    if (!repeats[number]) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace

// Bullet sorts the triangles into a binary tree, which is then folded into one of four branches.
class TriangleTree::Builder : private btQuantizedBvh {
 public:
  Builder(const Mesh& mesh, const Vec3& centre) {
    const auto corner = [&](std::uint32_t vertex) {
      const glm::vec3 local(mesh.vertices[vertex] - centre);
      return btVector3(local.x, local.y, local.z);
    };
    const btOptimizedBvhNode blank{btVector3(0, 0, 0), btVector3(0, 0, 0), kNoEscape};
    const std::vector<std::uint32_t> numbers = distinct_triangles(mesh);
    const auto count = static_cast<int>(numbers.size());
    m_leafNodes.resize(count, blank);
    for (int place = 0; place < count; ++place) {
      const std::uint32_t number = numbers[place];
      btOptimizedBvhNode& leaf = m_leafNodes[place];
      leaf.m_triangleIndex = static_cast<int>(number);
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
