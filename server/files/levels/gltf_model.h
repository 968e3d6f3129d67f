#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

#include "base/result.h"

namespace camrig {

// Reads a .gltf or .glb file's `bytes`, with its buffers but not its images. A buffer in a file of
// its own must be in `folder` or below. Nothing in the model has yet been checked against the rest.
Result<> read_gltf_model(std::string bytes, const std::filesystem::path& folder,
                         tinygltf::Model& model);

// The error for an extension without which the geometry cannot be read.
Failure unsupported_extension(std::string_view name);

// The item that one part of a model names by number. `what` is such as "accessor".
template <typename Item>
Result<const Item*> gltf_item(const std::vector<Item>& items, int number, std::string_view what) {
  if (number < 0 || number >= std::ssize(items)) {
    return invalid("it refers to {} {}, but has {}", what, number, items.size());
  }
  return &items[number];
}

}  // namespace camrig
