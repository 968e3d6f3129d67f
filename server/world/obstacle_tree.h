#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "world/box.h"

namespace camrig {

// Proposes the obstacles that a query could touch. It may propose too many, but never too few.
class ObstacleTree {
 public:
  // The only call that allocates.
  void reserve(std::size_t count);
  // Up to what is reserved. `fit` must follow, with `regroup`.
  void resize(std::size_t count);

  // `bounds_of(number)` gives each obstacle's box. Without `regroup` they keep the neighbours that
  // they had, which is quicker, and as good while they have not moved far.
  template <typename BoundsOf>
  void fit(const BoundsOf& bounds_of, bool regroup) {
    for (Leaf& leaf : leaves_) {
      leaf.box = bounds_of(leaf.number);
    }
    fit_node(1, leaves_, regroup);
  }

  // Calls `visit(number)` for each obstacle whose box `Box::meets` the line.
  template <typename Visit>
  void along(const Vec3& from, const Vec3& way, Metres reach, const Visit& visit) const {
    walk(1, leaves_, [&](const Box& box) { return box.meets(from, way, reach); }, visit);
  }

 private:
  struct Leaf {
    Box box;
    std::uint32_t number = 0;
  };

  static constexpr std::size_t kLeavesPerNode = 4;

  void fit_node(std::size_t node, std::span<Leaf> leaves, bool regroup);

  template <typename Test, typename Visit>
  void walk(std::size_t node, std::span<const Leaf> leaves, const Test& test,
            const Visit& visit) const {
    if (leaves.size() <= kLeavesPerNode) {
      for (const Leaf& leaf : leaves) {
        if (test(leaf.box)) {
          visit(leaf.number);
        }
      }
    } else if (test(nodes_[node])) {
      walk(2 * node, leaves.first(leaves.size() / 2), test, visit);
      walk((2 * node) + 1, leaves.subspan(leaves.size() / 2), test, visit);
    }
  }

  std::vector<Leaf> leaves_;
  std::vector<Box> nodes_;  // Node 1 holds every leaf. The halves of node n are 2n and 2n + 1.
};

}  // namespace camrig
