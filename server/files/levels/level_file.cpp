#include "files/levels/level_file.h"

#include <filesystem>

#include "base/limits.h"
#include "base/text.h"
#include "files/levels/gltf_mesh.h"
#include "files/levels/obj_mesh.h"
#include "files/text_file.h"
#include "math/bounds.h"
#include "world/mesh_parts.h"

namespace camrig {
namespace {

Result<Mesh> read_mesh_file(const std::filesystem::path& path, const std::string& name) {
  const std::string ending = lower_case(path.extension().string());
  if (ending != ".obj" && ending != ".gltf" && ending != ".glb") {
    return invalid("{}: a level's name must end in .obj, .gltf or .glb", name);
  }
  Result<std::string> bytes = read_text(path.string(), limits::kLevelFileBytes);
  CAMRIG_TRY(bytes);
  if (bytes->starts_with("version https://git-lfs.")) {
    return invalid("{}: it is not {}, but a Git LFS pointer; fetch the file with `git lfs pull`",
                   name, ending == ".obj" ? "OBJ" : "glTF");
  }
  if (ending == ".obj") {
    return parse_obj(*bytes, name);
  }
  Result<Mesh> mesh = parse_gltf(std::move(*bytes), path.parent_path());
  if (!mesh) {
    return fail(mesh.error().code, "{}: {}", name, mesh.error().message);
  }
  return mesh;
}

}  // namespace

Result<Mesh> load_mesh(const std::string& path, const LevelOptions& options) {
  const std::string name = source_name_of(path);
  Result<Mesh> mesh = read_mesh_file(path, name);
  CAMRIG_TRY(mesh);
  if (mesh->triangles.empty()) {
    return invalid("{}: it has no faces, and a level needs at least one", name);
  }
  transform_mesh(*mesh, options.frame.handedness() < 0, [&](const Vec3& vertex) {
    return options.frame.point_in(vertex * options.scale);
  });
  for (const Vec3& vertex : mesh->vertices) {
    if (!within(vertex, limits::kCoordinateMetres)) {
      return invalid(
          "{}: a vertex is at ({:g}, {:g}, {:g}) m, but all must be within {:g} m of the origin",
          name, vertex.x, vertex.y, vertex.z, limits::kCoordinateMetres);
    }
  }
  return mesh;
}

Result<std::shared_ptr<const Level>> load_level(const std::string& path,
                                                const LevelOptions& options) {
  return load_mesh(path, options).and_then(Level::build);
}

}  // namespace camrig
