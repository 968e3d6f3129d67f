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

// Bullet splits the triangles in two, over and over, and each node takes up to four of the parts.
// Its own tree is never built, which would double the memory that this needs.
class TriangleTree::Builder : private btQuantizedBvh {
 public:
  // Some of the leaves, and their box.
  struct Branch {
    int start = 0;
    int end = 0;
    btVector3 low{0, 0, 0};
    btVector3 high{0, 0, 0};

    [[nodiscard]] bool is_leaf() const { return end - start == 1; }
    // The largest box is the most worth opening. A leaf cannot be opened.
    [[nodiscard]] float openness() const { return is_leaf() ? -1 : (high - low).length2(); }
  };

  Builder(const Mesh& mesh, const Vec3& centre) {
    const auto corner = [&](std::uint32_t vertex) {
      const glm::vec3 local(mesh.vertices[vertex] - centre);
      return btVector3(local.x, local.y, local.z);
    };
    const std::vector<std::uint32_t> numbers = distinct_triangles(mesh);
    leaves_.resize(numbers.size(), {btVector3(0, 0, 0), btVector3(0, 0, 0)});
    for (std::size_t place = 0; place < numbers.size(); ++place) {
      const std::uint32_t number = numbers[place];
      btOptimizedBvhNode& leaf = leaves_[place];
      leaf.m_triangleIndex = static_cast<int>(number);
      leaf.m_aabbMinOrg = leaf.m_aabbMaxOrg = corner(mesh.triangles[number][0]);
      for (const std::uint32_t vertex : mesh.triangles[number]) {
        leaf.m_aabbMinOrg.setMin(corner(vertex));
        leaf.m_aabbMaxOrg.setMax(corner(vertex));
      }
    }
    const auto count = static_cast<int>(leaves_.size());
    m_leafNodes.initializeFromBuffer(leaves_.data(), count, count);
  }

  void build(std::vector<Node>& nodes) { fold(branch_of(0, m_leafNodes.size()), nodes); }

 private:
  [[nodiscard]] Branch branch_of(int start, int end) const {
    Branch branch{start, end, leaves_[start].m_aabbMinOrg, leaves_[start].m_aabbMaxOrg};
    for (int place = start + 1; place < end; ++place) {
      branch.low.setMin(leaves_[place].m_aabbMinOrg);
      branch.high.setMax(leaves_[place].m_aabbMaxOrg);
    }
    return branch;
  }

  // Appends the subtree of `top`, and returns its place.
  std::uint32_t fold(const Branch& top, std::vector<Node>& nodes) {
    std::array<Branch, kWidth> branches{top};
    Node node{.count = 1};
    while (node.count < kWidth) {
      Branch& widest = *std::ranges::max_element(branches.begin(), branches.begin() + node.count,
                                                 {}, &Branch::openness);
      if (widest.is_leaf()) {
        break;
      }
      const int middle = sortAndCalcSplittingIndex(widest.start, widest.end,
                                                   calcSplittingAxis(widest.start, widest.end));
      branches[node.count++] = branch_of(middle, widest.end);
      widest = branch_of(widest.start, middle);
    }

    const auto place = static_cast<std::uint32_t>(nodes.size());
    nodes.emplace_back();
    for (int lane = 0; lane < node.count; ++lane) {
      const Branch& branch = branches[lane];
      for (int axis = 0; axis < 3; ++axis) {
        node.low[axis][lane] = branch.low.m_floats[axis];
        node.high[axis][lane] = branch.high.m_floats[axis];
      }
      node.children[lane] =
          branch.is_leaf() ? kLeaf + leaves_[branch.start].m_triangleIndex : fold(branch, nodes);
    }
    nodes[place] = node;
    return place;
  }

  // Lent to Bullet, whose own arrays write through a null pointer when memory runs out.
  std::vector<btOptimizedBvhNode> leaves_;
};

TriangleTree::TriangleTree(const Mesh& mesh) {
  // Floats are finest where most of the triangles are.
  for (const auto& triangle : mesh.triangles) {
    centre_ += mesh.vertices[triangle[0]];
  }
  centre_ /= static_cast<double>(mesh.triangles.size());
  Builder(mesh, centre_).build(nodes_);
  nodes_.shrink_to_fit();
}

}  // namespace camrig
