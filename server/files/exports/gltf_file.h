#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/result.h"
#include "files/exports/gltf_keys.h"
#include "files/output_file.h"

namespace camrig {

struct GltfNode {
  std::string name;
  std::optional<double> aspect;  // A camera has one. Any other node is shown as a marker.
  GltfKeys keys;                 // At least one.
};

enum class GltfContainer : std::uint8_t { Json, Binary };

// Writes one self-contained scene with one animation.
Result<> write_gltf(std::span<const GltfNode> nodes, GltfContainer container, OutputFile& output);

}  // namespace camrig
