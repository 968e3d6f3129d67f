// Level files. A mesh that is accepted is indexed and queried.
#include <cmath>
#include <cstring>

#include "files/levels/gltf_mesh.h"
#include "files/levels/level_summary.h"
#include "files/levels/obj_mesh.h"
#include "fuzz/checks.h"
#include "fuzz/stage.h"
#include "fuzz/target.h"
#include "replay/mcap/records.h"
#include "world/level.h"

namespace camrig::fuzz {
namespace {

using namespace std::string_view_literals;

void use_mesh(Result<Mesh> mesh) {
  // A few bytes of glTF can ask for millions, which would only be slow.
  constexpr std::size_t kMostIndexed = 2000;
  if (!accepted(mesh) || mesh->triangles.empty() || mesh->triangles.size() > kMostIndexed) {
    return;
  }
  for (const auto& triangle : mesh->triangles) {
    require(std::ranges::max(triangle) < mesh->vertices.size(), "a triangle's vertices exist");
  }
  const auto built = Level::build(std::move(*mesh));
  if (!accepted(built)) {
    return;
  }
  const Level& level = **built;
  note_outcome(level_summary(level.mesh()));
  const Vec3 corner = level.mesh().vertices[level.mesh().triangles.back()[0]];
  const Vec3 aside{0.3, 1, 0.2};
  const std::optional<Contact> contact = level.nearest(corner + aside, 2);
  require(!contact || std::isfinite(contact->distance + glm::length(contact->normal)),
          "a contact is finite");
  const std::optional<Hit> hit = level.sweep(corner + aside, corner - aside, 0.2);
  require(!hit || (hit->fraction >= 0 && hit->fraction <= 1 && std::isfinite(hit->normal.x)),
          "a hit is on the way");
  note_outcome(level.blocked(corner + aside, -aside) ? "blocked" : "clear");
}

Strings obj_seeds() {
  return {
      source_file("tests/fixtures/format-1/yard.obj"),
      "o ell\r\nv 0 0 0\r\nv 2 0 0 1\r\nv 2 1 0\r\nv 1 1 0\r\nv 1 2 0\r\nv 0 2 0.1\r\nvt 0 0\r\n"
      "f 1/1 2//1 3/1/1 \\\r\n-3 -2 -1 # concave\r\nl 1 2\r\n"};
}

// Every kind of accessor, primitive and node. The buffer has four points and then four indices.
std::string gltf_text(std::string_view buffer) {
  return fmt::format(R"({{"asset":{{"version":"2.0"}},"buffers":[{{{}"byteLength":52}}],{}}})",
                     buffer,
                     R"("bufferViews":[{"buffer":0,"byteLength":48,"byteStride":12},
{"buffer":0,"byteOffset":48,"byteLength":4}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
{"bufferView":1,"byteOffset":0,"componentType":5121,"count":3,"type":"SCALAR"},
{"componentType":5122,"normalized":true,"count":4,"type":"VEC3","sparse":{"count":2,
"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":4},
{"attributes":{"POSITION":0},"mode":5},{"attributes":{"POSITION":2},"mode":6}]}],
"nodes":[{"children":[1],"mesh":0,"rotation":[0,0,0,1],"scale":[1,-2,1],"translation":[1,0,0]},
{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}],"scenes":[{"nodes":[0]}],"scene":0)");
}

std::string glb_of(std::string json, std::string_view buffer) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  mcap::FieldWriter chunks;  // It writes little-endian numbers.
  chunks.u32(static_cast<std::uint32_t>(json.size())).raw("JSON").raw(json);
  chunks.u32(static_cast<std::uint32_t>(buffer.size())).raw("BIN\0"sv).raw(buffer);
  const auto size = static_cast<std::uint32_t>(12 + chunks.size());
  return mcap::FieldWriter().raw("glTF").u32(2).u32(size).raw(chunks.bytes()).bytes();
}

Strings gltf_seeds() {
  mcap::FieldWriter buffer;
  for (const int number : {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1}) {
    buffer.u32(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
  }
  buffer.raw("\0\1\2\3"sv);
  return {
      glb_of(gltf_text(""), buffer.bytes()), gltf_text(R"("uri":"yard.obj",)"),
      gltf_text(R"("uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAA)"
                R"(AAAAAAAAgD8AAAAAAACAPwAAgD8AAIA/AAECAw==",)")};
}

// Whole members, since JSON rarely survives a change of single bytes.
const Strings& gltf_members() {
  static const Strings kMembers = words_of(
      R"("skin":0, "mesh":1, "children":[0], "byteOffset":4, "byteStride":4, "bufferView":1, )"
      R"("normalized":true, "indices":0, "extras":{"a":[]}, "uri":"../a", "uri":"%00", )"
      R"("extensions":{"EXT_mesh_gpu_instancing":{}}, "extensionsRequired":["KHR_draco"], )"
      R"("images":[{"bufferView":0,"mimeType":"image/png"}], "images":[{"uri":"a.png"}], )"
      R"("skins":[{"joints":[0]}], "targets":[{"POSITION":1}], "materials":[{}], "sparse":{}, )"
      R"("animations":[{"channels":[{"sampler":0,"target":{}}],"samplers":[{"input":0}]}], )"
      R"("cameras":[{"type":"perspective","perspective":{}}], "textures":[{"source":0}],)");
  return kMembers;
}

void mutate_gltf_text(std::string& json, Random& random) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t from = random.below(json.size() + 1);
  const std::size_t number = json.find_first_of(kDigits, from);
  const std::size_t object = json.find("{\"", from);
  const std::size_t choice = random.below(8);
  if (choice < 4 && number != std::string::npos) {
    const std::size_t start = json.find_last_not_of(kDigits, number) + 1;
    json.replace(start, json.find_first_not_of(kDigits, number) - start,
                 random.one_of({"0", "1", "2", "3", "4", "6", "48", "-1", "5120", "5123", "5125",
                                "5126", "1e9", "1e308", "2147483647", "4294967296",
                                "18446744073709551615", "null"}));
  } else if (choice == 4 && object != std::string::npos) {
    json.insert(object + 1, random.pick(gltf_members()));
  } else if (const std::size_t key = json.find("\":", from);
             choice == 5 && key != std::string::npos) {
    json.insert(key, "_");  // It is then as if the member were not there.
  } else {
    mutate_bytes(json);
  }
}

// A GLB keeps its lengths right most of the time.
void mutate_gltf(std::string& input, Random& random) {
  if (!input.starts_with("glTF")) {
    mutate_gltf_text(input, random);
    return;
  }
  mcap::FieldReader fields(input);
  fields.raw(12);
  std::string json(fields.raw(fields.u64() & 0xffffffffU));
  std::string buffer(fields.raw(fields.u64() & 0xffffffffU));
  if (fields.overran() || random.one_in(4)) {
    mutate_bytes(input);
    return;
  }
  if (random.one_in(3)) {
    mutate_bytes(buffer);
    buffer.resize((buffer.size() + 3) / 4 * 4);
  } else {
    mutate_gltf_text(json, random);
  }
  input = glb_of(json, buffer);
}

}  // namespace

std::vector<Target> level_targets() {
  return {
      {.name = "obj",
       .run = [](std::string_view input) { use_mesh(parse_obj(input, "level")); },
       .seeds = obj_seeds,
       .words =
           [] { return words_of("\nv \nf \\\n / // # -1 1e9 1e-300 1e308 nan \xef\xbb\xbf"); }},
      {.name = "gltf",
       .run =
           [](std::string_view input) { use_mesh(parse_gltf(std::string(input), kStageFolder)); },
       .seeds = gltf_seeds,
       .words = gltf_members,
       .mutate = mutate_gltf}};
}

}  // namespace camrig::fuzz
