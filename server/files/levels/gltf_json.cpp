#include "files/levels/gltf_json.h"

#include <algorithm>
#include <array>
#include <string>

#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/text.h"

namespace camrig {
namespace {

// tinygltf takes an optional value of the wrong type for an absent one, which would move a wall or
// lose it. These are the ones that bear on the geometry. A `*` is each item of a list.
constexpr std::array<std::string_view, 4> kGltfNumbers{"nodes/*/matrix/*", "nodes/*/translation/*",
                                                       "nodes/*/rotation/*", "nodes/*/scale/*"};
constexpr std::array<std::string_view, 11> kGltfIntegers{
    "scene",
    "scenes/*/nodes/*",
    "nodes/*/children/*",
    "nodes/*/mesh",
    "meshes/*/primitives/*/attributes/POSITION",
    "meshes/*/primitives/*/indices",
    "meshes/*/primitives/*/mode",
    "accessors/*/bufferView",
    "accessors/*/byteOffset",
    "bufferViews/*/byteOffset",
    "bufferViews/*/byteStride"};

// tinygltf copies `extras` by recursion, to any depth.
Result<> check_gltf_nesting(std::string_view json) {
  int depth = 0;
  bool in_text = false;
  for (std::size_t at = 0; at < json.size() && depth <= limits::kGltfNestingDepth; ++at) {
    const char letter = json[at];
    at += in_text && letter == '\\' ? 1 : 0;
    in_text = in_text != (letter == '"');
    depth += !in_text && (letter == '{' || letter == '[') ? 1 : 0;
    depth -= !in_text && (letter == '}' || letter == ']') ? 1 : 0;
  }
  if (depth > limits::kGltfNestingDepth) {
    return invalid("its JSON is nested more than {} deep", limits::kGltfNestingDepth);
  }
  return {};
}

// Checks all that `path` leads to from `value`. An error's message starts with the rest of the way.
Result<> check_gltf_values(const nlohmann::json& value, std::string_view path, bool whole) {
  if (path.empty()) {
    if (whole ? value.is_number_integer() : value.is_number()) {
      return {};
    }
    return invalid(" must be a {}, not {}", whole ? "whole number with no point" : "number",
                   printable(value.dump()));
  }
  const std::string_view step = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(step.size() + 1, path.size()));
  const auto check_part = [&](const nlohmann::json& part, const auto& name) -> Result<> {
    const Result<> checked = check_gltf_values(part, path, whole);
    return checked ? checked : invalid("/{}{}", name, checked.error().message);
  };
  if (step != "*") {
    const auto part = value.find(step);
    return part == value.end() ? Result<>() : check_part(*part, step);
  }
  if (!value.is_array()) {
    return invalid(" must be a list, not {}", printable(value.dump()));
  }
  for (std::size_t at = 0; at < value.size(); ++at) {
    CAMRIG_TRY(check_part(value[at], at));
  }
  return {};
}

}  // namespace

Result<> check_gltf_json(std::string_view json) {
  CAMRIG_TRY(check_gltf_nesting(json));
  const auto root = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false);
  for (const std::string_view path : kGltfNumbers) {
    CAMRIG_TRY(check_gltf_values(root, path, false));
  }
  for (const std::string_view path : kGltfIntegers) {
    CAMRIG_TRY(check_gltf_values(root, path, true));
  }
  return {};
}

}  // namespace camrig
