#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/result.h"
#include "files/scenes/toml_tree.h"

// Checks on single keys, for every table of a scene. An error's `field` is the key.
namespace camrig {

// `owner` is what the message calls the table.
Result<> check_key(std::string_view owner, const std::string& key,
                   std::span<const std::string_view> known);

Result<std::string> text_of(const TomlNode& node);

// A list of `Count` numbers, each within the limit for coordinates.
template <std::size_t Count>
Result<std::array<double, Count>> numbers_of(std::string_view key, const Value& value) {
  std::array<double, Count> numbers{};
  const auto* list = value.as<Value::List>();
  for (std::size_t at = 0; at < Count; ++at) {
    const bool listed = list != nullptr && list->size() == Count;
    const double* number = listed ? (*list)[at].as<double>() : nullptr;
    if (number == nullptr || !std::isfinite(*number) ||
        std::abs(*number) > limits::kCoordinateMetres) {
      return invalid_field(key, "must be a list of {} numbers, each within {:g} of 0, not {}",
                           Count, limits::kCoordinateMetres, to_text(value));
    }
    numbers.at(at) = *number;
  }
  return numbers;
}

}  // namespace camrig
