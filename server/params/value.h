#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "math/archive.h"
#include "math/types.h"

namespace camrig {

// A parameter's value as a user writes it in JSON or TOML. Null restores the default.
struct Value {
  using List = std::vector<Value>;
  using Table = std::map<std::string, Value, std::less<>>;  // Only as an item of a list.

  // Implicit, so that parameters read as they are typed: {{"distance", 6}, {"target", "hero"}}.
  // NOLINTBEGIN(google-explicit-constructor)
  Value() = default;
  Value(bool flag) : data(flag) {}
  Value(int number) : data(static_cast<double>(number)) {}
  Value(double number) : data(number) {}
  Value(const char* text) : data(std::string(text)) {}
  Value(std::string text) : data(std::move(text)) {}
  Value(List list) : data(std::move(list)) {}
  Value(Table table) : data(std::move(table)) {}
  Value(const Vec3& vector) : data(List{vector.x, vector.y, vector.z}) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(data); }

  // Null if the value is of another type.
  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&data);
  }

  bool operator==(const Value&) const = default;

  void keep(Archive& archive);

  std::variant<std::monostate, bool, double, std::string, List, Table> data;
};

// By dotted name, such as "lens.fov".
using Params = Value::Table;

// The value as it would be typed in TOML, for messages and help. Long ones are cut short.
std::string to_text(const Value& value);

}  // namespace camrig
