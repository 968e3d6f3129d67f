#include "files/levels/gltf_accessor.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace camrig {
namespace {

template <typename Number>
double stored_as(const unsigned char* bytes, bool normalized) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  const auto value = static_cast<double>(number);
  return normalized ? std::max(value / std::numeric_limits<Number>::max(), -1.0) : value;
}

double stored_number(const unsigned char* bytes, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return stored_as<std::int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return stored_as<std::uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return stored_as<std::int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return stored_as<std::uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return stored_as<std::uint32_t>(bytes, false);
    default:
      return stored_as<float>(bytes, false);
  }
}

bool is_index_type(int type) {
  return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
         type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
         type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

bool is_component_type(int type) {
  return is_index_type(type) || type == TINYGLTF_COMPONENT_TYPE_BYTE ||
         type == TINYGLTF_COMPONENT_TYPE_SHORT || type == TINYGLTF_COMPONENT_TYPE_FLOAT;
}

}  // namespace

Result<GltfAccessor> GltfAccessor::open(const tinygltf::Model& model, int number) {
  const auto found = gltf_item(model.accessors, number, "accessor");
  CAMRIG_TRY(found);
  const tinygltf::Accessor& accessor = **found;
  if (!is_component_type(accessor.componentType)) {
    return invalid("accessor {} has the unknown componentType {}", number, accessor.componentType);
  }
  GltfAccessor opened;
  opened.count_ = accessor.count;
  opened.components_ = tinygltf::GetNumComponentsInType(accessor.type);
  opened.component_type_ = accessor.componentType;
  opened.component_bytes_ = tinygltf::GetComponentSizeInBytes(accessor.componentType);
  opened.normalized_ = accessor.normalized;

  Result<> outcome;
  if (accessor.bufferView != -1) {
    outcome = find_run(model, accessor.bufferView, accessor.byteOffset, accessor.count,
                       opened.components_ * opened.component_bytes_)
                  .map([&](const Run& run) { opened.dense_ = run; });
  }
  if (outcome && accessor.sparse.isSparse) {
    outcome = opened.open_sparse(model, accessor);
  }
  if (!outcome) {
    return invalid("accessor {}: {}", number, outcome.error().message);
  }
  return opened;
}

// No sum or product here can overflow, whatever the file claims.
Result<GltfAccessor::Run> GltfAccessor::find_run(const tinygltf::Model& model, int view_number,
                                                 std::size_t offset, std::size_t count,
                                                 std::size_t element_bytes) {
  const auto found = gltf_item(model.bufferViews, view_number, "buffer view");
  CAMRIG_TRY(found);
  const tinygltf::BufferView& view = **found;
  const auto buffer = gltf_item(model.buffers, view.buffer, "buffer");
  CAMRIG_TRY(buffer);
  const std::vector<unsigned char>& bytes = (*buffer)->data;
  if (view.byteOffset > bytes.size() || view.byteLength > bytes.size() - view.byteOffset) {
    return invalid("buffer view {} runs past the end of its buffer", view_number);
  }
  const std::size_t stride = view.byteStride == 0 ? element_bytes : view.byteStride;
  if (stride < element_bytes) {
    return invalid("its elements are longer than the byteStride of buffer view {}", view_number);
  }
  if (count == 0) {
    return Run();
  }
  if (offset > view.byteLength || element_bytes > view.byteLength - offset ||
      count - 1 > (view.byteLength - offset - element_bytes) / stride) {
    return invalid("its {} elements run past the end of buffer view {}", count, view_number);
  }
  return Run{&bytes[view.byteOffset + offset], stride};
}

Result<> GltfAccessor::open_sparse(const tinygltf::Model& model,
                                   const tinygltf::Accessor& accessor) {
  const auto& [count, is_sparse, indices, values] = accessor.sparse;
  if (!is_index_type(indices.componentType)) {
    return invalid("its sparse indices must be unsigned whole numbers");
  }
  const auto places = find_run(model, indices.bufferView, indices.byteOffset, count,
                               tinygltf::GetComponentSizeInBytes(indices.componentType));
  CAMRIG_TRY(places);
  const auto replacements =
      find_run(model, values.bufferView, values.byteOffset, count, components_ * component_bytes_);
  CAMRIG_TRY(replacements);
  replacements_ = *replacements;
  replaced_.reserve(count);
  for (int at = 0; at < count; ++at) {
    const auto element = static_cast<std::uint32_t>(
        stored_number(places->data + (at * places->stride), indices.componentType, false));
    if (element >= count_ || (at > 0 && element <= replaced_.back())) {
      return invalid("its sparse indices must rise, and stay below its count of {}", count_);
    }
    replaced_.push_back(element);
  }
  return {};
}

bool GltfAccessor::holds_indices() const {
  return components_ == 1 && is_index_type(component_type_) && !normalized_;
}

double GltfAccessor::at(std::size_t element, int component) const {
  const auto place = std::ranges::lower_bound(replaced_, element);
  const bool is_replaced = place != replaced_.end() && *place == element;
  const Run& run = is_replaced ? replacements_ : dense_;
  if (run.data == nullptr) {
    return 0;
  }
  const std::size_t index = is_replaced ? place - replaced_.begin() : element;
  return stored_number(run.data + (index * run.stride) + (component * component_bytes_),
                       component_type_, normalized_);
}

}  // namespace camrig
