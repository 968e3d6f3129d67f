#include "files/exports/gltf_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <openssl/evp.h>

#include "base/limits.h"
#include "base/version.h"

namespace camrig {
namespace {

using Json = nlohmann::json;
using Float3 = GltfKeys::Float3;

static_assert(std::endian::native == std::endian::little, "glTF's numbers are little-endian");
// Cuts can treble the keys, of nine floats each. OpenSSL takes the buffer's length as an int.
static_assert(limits::kGltfPoses * 3 * 9 * sizeof(float) < std::numeric_limits<int>::max());

constexpr int kGltfFloat = 5126;
constexpr int kGltfVertexBuffer = 34962;
constexpr double kNearPlaneMetres = 0.05;
constexpr auto kAnimationPointer = "KHR_animation_pointer";

// A dart that points forward, with its ridge up. Each face is wound anticlockwise from outside.
constexpr Float3 kDartNose{0, 0, -0.3F};
constexpr Float3 kDartLeft{-0.15F, 0, 0.2F};
constexpr Float3 kDartRight{0.15F, 0, 0.2F};
constexpr Float3 kDartRidge{0, 0.15F, 0.2F};
constexpr std::array kDartFaces{kDartNose,  kDartLeft,  kDartRidge, kDartNose,
                                kDartRidge, kDartRight, kDartNose,  kDartRight,
                                kDartLeft,  kDartLeft,  kDartRight, kDartRidge};

template <typename T>
std::string_view bytes_of(std::span<const T> elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size_bytes()};
}

std::size_t append_to(Json& list, Json element) {
  list.push_back(std::move(element));
  return list.size() - 1;
}

// The JSON, and the one buffer that it describes. The buffer's parts stay in the nodes.
class GltfDocument {
 public:
  explicit GltfDocument(std::span<const GltfNode> nodes) {
    root_["asset"] = {{"version", "2.0"}, {"generator", fmt::format("camrig {}", version())}};
    root_["scene"] = 0;
    root_["animations"][0]["name"] = "take";
    for (const GltfNode& node : nodes) {
      add_node(node);
    }
    root_["buffers"][0]["byteLength"] = size_;
  }

  Result<> write_json(OutputFile& output) {
    root_["buffers"][0]["uri"] = data_uri();
    CAMRIG_TRY(output.write(root_.dump(1, '\t')));
    return output.write("\n");
  }

  Result<> write_binary(OutputFile& output) const {
    constexpr std::uint32_t kVersion = 2;
    constexpr std::size_t kHeadersBytes = 28;
    std::string text = root_.dump();
    text.append((4 - (text.size() % 4)) % 4, ' ');
    CAMRIG_TRY(output.write("glTF" + word(kVersion) + word(kHeadersBytes + text.size() + size_) +
                            word(text.size()) + "JSON" + text + word(size_) + "BIN" + '\0'));
    for (const std::string_view part : parts_) {
      CAMRIG_TRY(output.write(part));
    }
    return {};
  }

 private:
  static std::string word(std::size_t number) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(number));
    return {bytes.begin(), bytes.end()};
  }

  void add_node(const GltfNode& node) {
    const GltfKeys& keys = node.keys;
    const std::size_t index = append_to(root_["nodes"], {{"name", node.name},
                                                         {"translation", keys.translations()[0]},
                                                         {"rotation", keys.rotations()[0]}});
    root_["scenes"][0]["nodes"].push_back(index);

    const std::size_t times = add_accessor<float>(keys.times(), "SCALAR");
    root_["accessors"][times]["min"][0] = keys.times().front();
    root_["accessors"][times]["max"][0] = keys.times().back();
    animate({{"node", index}, {"path", "translation"}}, times,
            add_accessor<Float3>(keys.translations(), "VEC3"));
    animate({{"node", index}, {"path", "rotation"}}, times,
            add_accessor<GltfKeys::Float4>(keys.rotations(), "VEC4"));

    if (node.aspect) {
      root_["nodes"][index]["camera"] = add_camera(node, *node.aspect, times);
    } else {
      root_["nodes"][index]["mesh"] = marker();
    }
  }

  std::size_t add_camera(const GltfNode& node, double aspect, std::size_t times) {
    const std::vector<float>& fovs = node.keys.fovs();
    const Json lens{{"yfov", fovs[0]}, {"aspectRatio", aspect}, {"znear", kNearPlaneMetres}};
    const std::size_t index = append_to(
        root_["cameras"], {{"name", node.name}, {"type", "perspective"}, {"perspective", lens}});
    // Many importers do not know the extension, so a file has it only if the lens moves.
    if (std::ranges::adjacent_find(fovs, std::not_equal_to()) != fovs.end()) {
      root_["extensionsUsed"][0] = kAnimationPointer;
      Json target{{"path", "pointer"}};
      target["extensions"][kAnimationPointer]["pointer"] =
          fmt::format("/cameras/{}/perspective/yfov", index);
      animate(std::move(target), times, add_accessor<float>(fovs, "SCALAR"));
    }
    return index;
  }

  // The one mesh, which all targets share.
  std::size_t marker() {
    if (!root_.contains("meshes")) {
      const std::size_t corners = add_accessor<Float3>(kDartFaces, "VEC3");
      root_["accessors"][corners]["min"] = Float3{kDartLeft[0], kDartLeft[1], kDartNose[2]};
      root_["accessors"][corners]["max"] = Float3{kDartRight[0], kDartRidge[1], kDartRidge[2]};
      root_["bufferViews"][corners]["target"] = kGltfVertexBuffer;
      Json& material = root_["materials"][0];
      material["name"] = "marker";
      material["pbrMetallicRoughness"] = {{"baseColorFactor", {1, 0.35, 0.05, 1}},
                                          {"metallicFactor", 0}};
      Json& mesh = root_["meshes"][0];
      mesh["name"] = "marker";
      mesh["primitives"][0]["attributes"]["POSITION"] = corners;
      mesh["primitives"][0]["material"] = 0;
    }
    return 0;
  }

  void animate(Json target, std::size_t times, std::size_t values) {
    Json& animation = root_["animations"][0];
    const std::size_t sampler = append_to(
        animation["samplers"], {{"input", times}, {"output", values}, {"interpolation", "LINEAR"}});
    append_to(animation["channels"], {{"sampler", sampler}, {"target", std::move(target)}});
  }

  // Each accessor has a buffer view of its own, with the same index.
  template <typename T>
  std::size_t add_accessor(std::span<const T> elements, const char* type) {
    parts_.push_back(bytes_of(elements));
    const std::size_t view =
        append_to(root_["bufferViews"],
                  {{"buffer", 0}, {"byteOffset", size_}, {"byteLength", elements.size_bytes()}});
    size_ += elements.size_bytes();
    return append_to(root_["accessors"], {{"bufferView", view},
                                          {"componentType", kGltfFloat},
                                          {"count", elements.size()},
                                          {"type", type}});
  }

  [[nodiscard]] std::string data_uri() const {
    std::vector<unsigned char> buffer;
    buffer.reserve(size_);
    for (const std::string_view part : parts_) {
      buffer.insert(buffer.end(), part.begin(), part.end());
    }
    std::string uri = "data:application/octet-stream;base64,";
    const std::size_t start = uri.size();
    uri.resize(start + ((size_ + 2) / 3 * 4));
    // It also writes a terminator, over the string's own.
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(&uri[start]), buffer.data(),
                    static_cast<int>(size_));
    return uri;
  }

  Json root_;
  std::vector<std::string_view> parts_;
  std::size_t size_ = 0;
};

}  // namespace

Result<> write_gltf(std::span<const GltfNode> nodes, GltfContainer container, OutputFile& output) {
  GltfDocument document(nodes);
  return container == GltfContainer::Binary ? document.write_binary(output)
                                            : document.write_json(output);
}

}  // namespace camrig
