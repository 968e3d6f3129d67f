#include "files/levels/gltf_mesh.h"

#include <algorithm>
#include <map>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/limits.h"
#include "files/levels/gltf_accessor.h"
#include "files/levels/gltf_model.h"
#include "world/level.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

using Transform = glm::dmat4;

// Over all accessors. They can share one view, so the size of the file does not bound them.
constexpr std::size_t kSparseElements = limits::kLevelVertices;

Result<Transform> transform_of(const tinygltf::Node& node, int number) {
  const auto fits = [](const std::vector<double>& numbers, std::size_t count) {
    return numbers.empty() || numbers.size() == count;
  };
  if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) ||
      !fits(node.scale, 3)) {
    return invalid("node {} needs 16 numbers in a matrix, 4 in a rotation, and 3 in the others",
                   number);
  }
  if (!node.matrix.empty()) {
    return glm::make_mat4(node.matrix.data());
  }
  Transform transform(1);
  if (const std::vector<double>& q = node.rotation; !q.empty()) {
    transform = glm::mat4_cast(glm::normalize(Quat(q[3], q[0], q[1], q[2])));
  }
  for (int axis = 0; axis < 3; ++axis) {
    transform[axis] *= node.scale.empty() ? 1 : node.scale[axis];
    transform[3][axis] = node.translation.empty() ? 0 : node.translation[axis];
  }
  return transform;
}

// Of a file with no scenes, every node that is no other's child.
Result<std::vector<int>> root_nodes(const tinygltf::Model& model) {
  if (!model.scenes.empty()) {
    return gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene")
        .map([](const tinygltf::Scene* scene) { return scene->nodes; });
  }
  std::vector<int> children;
  for (const tinygltf::Node& node : model.nodes) {
    children.insert(children.end(), node.children.begin(), node.children.end());
  }
  std::ranges::sort(children);
  std::vector<int> roots;
  for (int number = 0; number < std::ssize(model.nodes); ++number) {
    if (!std::ranges::binary_search(children, number)) {
      roots.push_back(number);
    }
  }
  return roots;
}

// Points and lines have none.
std::size_t triangle_count(int mode, std::size_t corners) {
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP || mode == TINYGLTF_MODE_TRIANGLE_FAN) {
    return std::max<std::size_t>(corners, 2) - 2;
  }
  return mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : 0;
}

// The places in a primitive's list of corners, as the glTF specification orders them.
TriangleIndices corners_of_triangle(int mode, std::uint32_t at) {
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
    return {at, at + 1 + (at % 2), at + 2 - (at % 2)};
  }
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
    return {at + 1, at + 2, 0};
  }
  return {3 * at, (3 * at) + 1, (3 * at) + 2};
}

// Gathers a model's triangles. Each accessor and mesh is read once, however often it is used.
class GltfFlattener {
 public:
  explicit GltfFlattener(const tinygltf::Model& model) : model_(&model) {}

  Result<Mesh> flatten() {
    const auto roots = root_nodes(*model_);
    CAMRIG_TRY(roots);
    push(*roots, Transform(1));
    std::vector<bool> seen(model_->nodes.size());
    while (!pending_.empty()) {
      const auto [number, outer] = pending_.back();
      pending_.pop_back();
      const auto node = gltf_item(model_->nodes, number, "node");
      CAMRIG_TRY(node);
      if (seen[number]) {
        return invalid("node {} is its own ancestor, or has two parents", number);
      }
      seen[number] = true;
      const auto own = transform_of(**node, number);
      CAMRIG_TRY(own);
      const Transform transform = outer * *own;
      // A skinned mesh is placed by its joints and not its node, so it is taken as it was bound.
      CAMRIG_TRY(add_node(**node, (*node)->skin < 0 ? transform : Transform(1)));
      push((*node)->children, transform);
    }
    return std::move(whole_);
  }

 private:
  void push(const std::vector<int>& nodes, const Transform& outer) {
    for (std::size_t left = nodes.size(); left > 0; --left) {
      pending_.emplace_back(nodes[left - 1], outer);
    }
  }

  Result<> add_node(const tinygltf::Node& node, const Transform& transform) {
    if (constexpr auto kInstancing = "EXT_mesh_gpu_instancing";
        node.extensions.contains(kInstancing)) {
      return unsupported_extension(kInstancing);
    }
    if (node.mesh == -1) {
      return {};
    }
    const auto [entry, is_new] = meshes_.try_emplace(node.mesh);
    if (is_new) {
      const auto source = gltf_item(model_->meshes, node.mesh, "mesh");
      CAMRIG_TRY(source);
      for (const tinygltf::Primitive& primitive : (*source)->primitives) {
        if (const Result<> added = add_primitive(primitive, entry->second); !added) {
          return fail(added.error().code, "mesh {}: {}", node.mesh, added.error().message);
        }
      }
    }
    Mesh placed = entry->second;
    CAMRIG_TRY(check_mesh_size(whole_.vertices.size() + placed.vertices.size(),
                               whole_.triangles.size() + placed.triangles.size()));
    transform_mesh(placed, glm::determinant(transform) < 0,
                   [&](const Vec3& vertex) { return Vec3(transform * glm::dvec4(vertex, 1)); });
    append_mesh(placed, whole_);
    return {};
  }

  Result<> add_primitive(const tinygltf::Primitive& primitive, Mesh& mesh) {
    const auto position = primitive.attributes.find("POSITION");
    if (position == primitive.attributes.end()) {
      return {};
    }
    const auto found = accessor(position->second);
    CAMRIG_TRY(found);
    const GltfAccessor& points = **found;
    if (!points.holds_points()) {
      return invalid("its POSITION, accessor {}, must be a VEC3", position->second);
    }
    const auto triangles = triangles_of(primitive, points.count(), mesh.triangles.size());
    CAMRIG_TRY(triangles);
    const auto point_at = [&](std::uint32_t at) {
      return Vec3{points.at(at, 0), points.at(at, 1), points.at(at, 2)};
    };
    append_mesh(mesh_of(*triangles, point_at), mesh);
    return {};
  }

  Result<std::vector<TriangleIndices>> triangles_of(const tinygltf::Primitive& primitive,
                                                    std::size_t points, std::size_t so_far) {
    const GltfAccessor* indices = nullptr;
    if (primitive.indices != -1) {
      CAMRIG_TRY(accessor(primitive.indices).map([&](const auto* found) { indices = found; }));
      if (!indices->holds_indices()) {
        return invalid("its indices, accessor {}, must be unsigned whole numbers",
                       primitive.indices);
      }
    }
    const std::size_t count =
        triangle_count(primitive.mode, indices != nullptr ? indices->count() : points);
    CAMRIG_TRY(check_mesh_size(0, std::max(count, so_far + count)));  // The sum can wrap.
    std::vector<TriangleIndices> triangles(count);
    for (std::uint32_t at = 0; at < count; ++at) {
      triangles[at] = corners_of_triangle(primitive.mode, at);
      for (std::uint32_t& corner : triangles[at]) {
        corner = indices != nullptr ? static_cast<std::uint32_t>(indices->at(corner)) : corner;
        if (corner >= points) {
          return invalid("triangle {} names vertex {}, but there are {}", at, corner, points);
        }
      }
    }
    return triangles;
  }

  Result<const GltfAccessor*> accessor(int number) {
    if (!accessors_.contains(number)) {
      Result<GltfAccessor> opened = GltfAccessor::open(*model_, number);
      CAMRIG_TRY(opened);
      sparse_elements_ += opened->sparse_count();
      if (sparse_elements_ > kSparseElements) {
        return fail(ErrorCode::ResourceExhausted,
                    "the file's sparse accessors may replace at most {} elements in all",
                    kSparseElements);
      }
      accessors_.emplace(number, std::move(*opened));
    }
    return &accessors_.at(number);
  }

  const tinygltf::Model* model_;
  std::vector<std::pair<int, Transform>> pending_;  // Nodes, with their parents' transforms.
  std::map<int, GltfAccessor> accessors_;
  std::size_t sparse_elements_ = 0;
  std::map<int, Mesh> meshes_;
  Mesh whole_;
};

}  // namespace

Result<Mesh> parse_gltf(std::string bytes, const std::filesystem::path& folder) {
  tinygltf::Model model;
  CAMRIG_TRY(read_gltf_model(std::move(bytes), folder, model));
  return GltfFlattener(model).flatten();
}

}  // namespace camrig
