#include "world/obstacle_tree.h"

#include <algorithm>
#include <bit>

namespace camrig {

void ObstacleTree::reserve(std::size_t count) {
  leaves_.reserve(std::bit_ceil(count));
  nodes_.resize((2 * std::bit_ceil(count) / kLeavesPerNode) + 2);
}

void ObstacleTree::resize(std::size_t count) {
  leaves_.resize(count);
  for (std::uint32_t number = 0; number < count; ++number) {
    leaves_[number].number = number;
  }
}

void ObstacleTree::fit_node(std::size_t node, std::span<Leaf> leaves, bool regroup) {
  Box box;
  if (regroup || leaves.size() <= kLeavesPerNode) {
    for (const Leaf& leaf : leaves) {
      box.cover(leaf.box);
    }
  }
  if (leaves.size() > kLeavesPerNode) {
    const auto half = std::ssize(leaves) / 2;
    if (regroup && !box.empty()) {
      const Vec3 size = box.high - box.low;
      int axis = size.x >= size.z ? 0 : 2;
      axis = size[axis] >= size.y ? axis : 1;
      std::ranges::nth_element(leaves, leaves.begin() + half, {},
                               [axis](const Leaf& leaf) { return leaf.box.low[axis]; });
    }
    fit_node(2 * node, leaves.first(half), regroup);
    fit_node((2 * node) + 1, leaves.subspan(half), regroup);
    box = nodes_[2 * node];
    box.cover(nodes_[(2 * node) + 1]);
  }
  nodes_[node] = box;
}

}  // namespace camrig
