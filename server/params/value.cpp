#include "params/value.h"

#include "base/text.h"

namespace camrig {

std::string to_text(const Value& value) {
  if (const auto* flag = value.as<bool>()) {
    return *flag ? "true" : "false";
  }
  if (const auto* number = value.as<double>()) {
    return fmt::format("{:.10g}", *number + 0.0);  // Adding zero turns -0 into 0.
  }
  if (const auto* text = value.as<std::string>()) {
    return fmt::format("\"{}\"", printable(*text));
  }
  if (const auto* list = value.as<Value::List>()) {
    constexpr std::size_t kLongest = 120;
    std::string items;
    for (const Value& item : *list) {
      if (items.size() > kLongest) {
        return fmt::format("[{}, ...]", items);
      }
      items += (items.empty() ? "" : ", ") + to_text(item);
    }
    return fmt::format("[{}]", items);
  }
  return "null";
}

}  // namespace camrig
