#include "files/scenes/scene_keys.h"

#include <algorithm>

#include "base/text.h"

namespace camrig {

Result<> check_key(std::string_view owner, const std::string& key,
                   std::span<const std::string_view> known) {
  if (std::ranges::find(known, key) != known.end()) {
    return {};
  }
  const std::string guess = did_you_mean(key, known);
  Failure failure = invalid("{} has no {}{}", owner, quote(key),
                            guess.empty() ? "; it takes " + either_of(known) : guess);
  failure.value().field = key;
  return failure;
}

Result<std::string> text_of(const TomlNode& node) {
  if (const auto* text = node.value.as<std::string>()) {
    return *text;
  }
  return invalid_field(node.key, "must be text in quotes");
}

}  // namespace camrig
