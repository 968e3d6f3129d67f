#include "params/value.h"

#include "base/overloaded.h"
#include "base/text.h"

namespace camrig {
namespace {

template <typename Items, typename Write>
std::string joined_briefly(const Items& items, Write write) {
  constexpr std::size_t kLongest = 120;
  std::string text;
  for (const auto& item : items) {
    if (text.size() > kLongest) {
      return text + ", ...";
    }
    text += (text.empty() ? "" : ", ") + write(item);
  }
  return text;
}

std::string field_text(const Value::Table::value_type& field) {
  return fmt::format("{} = {}", printable(field.first), to_text(field.second));
}

}  // namespace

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
    return fmt::format("[{}]",
                       joined_briefly(*list, [](const Value& item) { return to_text(item); }));
  }
  if (const auto* table = value.as<Value::Table>()) {
    return fmt::format("{{{}}}", joined_briefly(*table, field_text));
  }
  return "null";
}

void Value::keep(Archive& archive) {
  if (const std::size_t type = archive.keep_count(data.index()); type != data.index()) {
    const std::array<Value, 6> blanks{Value(), false, 0.0, "", List(), Table()};
    archive.require(type < blanks.size());
    *this = blanks.at(type % blanks.size());
  }
  archive.nested([&] {
    std::visit(Overloaded{[](std::monostate /*null*/) {}, [&](auto& held) { archive.keep(held); }},
               data);
  });
}

}  // namespace camrig
