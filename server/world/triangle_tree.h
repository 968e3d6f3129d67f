#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "world/mesh.h"

namespace camrig {

// Proposes the triangles that a query could touch, roughly nearest first. It works in floats, with
// margins that cover their rounding: it may propose too many, but never too few. Of exact copies,
// it proposes only the first.
class TriangleTree {
 public:
  // The mesh must be sound, and have a triangle.
  explicit TriangleTree(const Mesh& mesh);

  // Calls `visit(number)` for triangles within `reach` of a point. It returns the reach that is
  // still of interest.
  template <typename Visit>
  void around(const Vec3& point, Metres reach, const Visit& visit) const;

  // Calls `visit(number)` for triangles within `radius` of a line. It returns the fraction of the
  // line that is still of interest, or a negative number to stop.
  template <typename Visit>
  void along(const Vec3& from, const Vec3& to, Metres radius, const Visit& visit) const;

 private:
  class Builder;

  static constexpr int kWidth = 4;
  using Lanes = float __attribute__((vector_size(kWidth * sizeof(float))));

  // The boxes of up to four children, side by side, about `centre_`.
  struct Node {
    std::array<Lanes, 3> low{};
    std::array<Lanes, 3> high{};
    std::array<std::uint32_t, kWidth> children{};  // A node, or a triangle plus `kLeaf`.
    int count = 0;
  };

  static constexpr std::uint32_t kLeaf = 1U << 31U;
  // No split leaves more than two thirds on a side, so the largest level is under 48 deep.
  static constexpr std::size_t kMostPending = 48 * std::size_t{kWidth - 1};
  static constexpr double kRounding = 2e-6;
  static constexpr Metres kLeastMargin = 1e-5;

  static Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }
  static Lanes smaller(Lanes a, Lanes b) { return a < b ? a : b; }
  static Metres margin_at(const Vec3& local) {
    return kLeastMargin + (kRounding * (std::abs(local.x) + std::abs(local.y) + std::abs(local.z)));
  }

  // Goes into the children whose `measure` is at most `limit`, which each visit renews.
  template <typename Measure, typename Visit>
  void walk(float limit, const Measure& measure, const Visit& visit) const;

  Vec3 centre_{};
  std::vector<Node> nodes_;
};

template <typename Measure, typename Visit>
void TriangleTree::walk(float limit, const Measure& measure, const Visit& visit) const {
  struct Pending {
    std::uint32_t child;
    float key;
  };
  std::array<Pending, kMostPending> pending;
  pending[0] = {0, 0};
  for (std::size_t size = 1; size > 0;) {
    const Pending next = pending[--size];
    if (next.key > limit) {
      continue;
    }
    if (next.child >= kLeaf) {
      limit = visit(next.child - kLeaf);
      continue;
    }
    const Node& node = nodes_[next.child];
    const Lanes keys = measure(node);
    const std::size_t first = size;
    for (int lane = 0; lane < node.count; ++lane) {
      if (keys[lane] <= limit) {
        std::size_t place = size++;
        for (; place > first && pending[place - 1].key < keys[lane]; --place) {
          pending[place] = pending[place - 1];
        }
        pending[place] = {node.children[lane], keys[lane]};
      }
    }
  }
}

template <typename Visit>
void TriangleTree::around(const Vec3& point, Metres reach, const Visit& visit) const {
  const Vec3 local = point - centre_;
  const Metres margin = margin_at(local);
  const auto limit_of = [&](Metres distance) {
    const auto padded = static_cast<float>((distance * (1 + kRounding)) + margin);
    return padded * padded;
  };
  const glm::vec3 at(local);
  const auto squared_distances = [&](const Node& node) {
    const auto squared = [&](int axis, float coordinate) {
      const Lanes gap =
          larger(larger(node.low[axis] - coordinate, coordinate - node.high[axis]), Lanes{});
      return gap * gap;
    };
    return squared(0, at.x) + squared(1, at.y) + squared(2, at.z);
  };
  walk(limit_of(reach), squared_distances,
       [&](std::uint32_t number) { return limit_of(visit(number)); });
}

template <typename Visit>
void TriangleTree::along(const Vec3& from, const Vec3& to, Metres radius,
                         const Visit& visit) const {
  const Vec3 local = from - centre_;
  const Vec3 way = to - from;
  const Metres grown = (radius * (1 + kRounding)) + margin_at(local) + margin_at(way);
  const glm::vec3 past_low(local + grown);
  const glm::vec3 past_high(local - grown);
  const auto inverse_of = [](double part) {
    constexpr double kLeast = 1e-20;
    return 1 / static_cast<float>(std::abs(part) < kLeast ? kLeast : part);
  };
  const glm::vec3 inverse{inverse_of(way.x), inverse_of(way.y), inverse_of(way.z)};
  const auto entries = [&](const Node& node) {
    Lanes enter{};
    Lanes leave = Lanes{} + 1;
    const auto clip = [&](int axis, float low, float high, float scale) {
      const Lanes one = (node.low[axis] - low) * scale;
      const Lanes other = (node.high[axis] - high) * scale;
      enter = larger(enter, smaller(one, other));
      leave = smaller(leave, larger(one, other));
    };
    clip(0, past_low.x, past_high.x, inverse.x);
    clip(1, past_low.y, past_high.y, inverse.y);
    clip(2, past_low.z, past_high.z, inverse.z);
    return enter <= leave ? enter : Lanes{} + std::numeric_limits<float>::infinity();
  };
  walk(1, entries, [&](std::uint32_t number) { return static_cast<float>(visit(number)); });
}

}  // namespace camrig
