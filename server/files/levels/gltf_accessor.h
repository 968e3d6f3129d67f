#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/result.h"
#include "files/levels/gltf_model.h"

namespace camrig {

// The numbers of a glTF accessor, known to lie inside their buffers. The model must outlive it.
class GltfAccessor {
 public:
  static Result<GltfAccessor> open(const tinygltf::Model& model, int number);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t sparse_count() const { return replaced_.size(); }
  [[nodiscard]] bool holds_points() const { return components_ == 3; }
  [[nodiscard]] bool holds_indices() const;

  // One component of an element below `count`.
  [[nodiscard]] double at(std::size_t element, int component = 0) const;

 private:
  // Elements at even steps in a buffer. With no data, all are zero.
  struct Run {
    const unsigned char* data = nullptr;
    std::size_t stride = 0;
  };

  static Result<Run> find_run(const tinygltf::Model& model, int view_number, std::size_t offset,
                              std::size_t count, std::size_t element_bytes);
  Result<> open_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor);

  std::size_t count_ = 0;
  int components_ = 0;
  int component_type_ = 0;
  std::size_t component_bytes_ = 0;
  bool normalized_ = false;
  Run dense_;
  std::vector<std::uint32_t> replaced_;  // Rising. These elements are in `replacements_` instead.
  Run replacements_;
};

}  // namespace camrig
