#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/limits.h"
#include "params/spec.h"

namespace camrig {

// Ranges that many parameters share.
inline constexpr Metres kFar = 1e5;
inline constexpr Range kAnyOffset{-kFar, kFar};
inline constexpr Range kAnyPosition{-limits::kCoordinateMetres, limits::kCoordinateMetres};
inline constexpr Range kAnyYaw{-360, 360};
inline constexpr Range kHalfTurns{-180, 180};
inline constexpr Range kAnyPitch{-90, 90};

// Hands checked parameters to a rig or mover, in the program's own units. Each call also states the
// parameter's row, and a table is nothing but the rows that were asked for: so the two cannot
// disagree. Ask for every parameter every time, whatever the others' values.
class ParamReader {
 public:
  // `values` are canonical. `named` are those that this command gave; null if all are new.
  ParamReader(const Params& values, const Params* named) : values_(&values), named_(named) {}

  double number(ParamSpec spec);
  std::optional<double> optional_number(ParamSpec spec);
  Degrees degrees(ParamSpec spec);
  bool flag(ParamSpec spec);
  // Empty if not set.
  std::string target(ParamSpec spec);
  std::string camera(ParamSpec spec);
  Vec3 vector(ParamSpec spec);
  std::optional<Vec3> optional_vector(ParamSpec spec);
  // Of unit length.
  Vec3 direction(ParamSpec spec);
  std::vector<Vec3> points(ParamSpec spec);

  // The choices are in the enumeration's order, and the first is the default.
  template <typename Enum>
  Enum choice(ParamSpec spec) {
    return static_cast<Enum>(choice_index(std::move(spec)));
  }

  // `read_item(ParamReader& item)` asks for an item's fields, as `configure` does for parameters,
  // and returns the item. It is also called once with no values, to learn the fields' rows.
  template <typename ReadItem>
  auto list(ParamSpec spec, ReadItem read_item) {
    std::vector<std::invoke_result_t<ReadItem, ParamReader&>> items;
    visit_items(std::move(spec), [&](ParamReader& item) { items.push_back(read_item(item)); });
    items.pop_back();
    return items;
  }

  // Whether the parameter is being set now, even to the value that it had. One that input can
  // change, such as a view angle, takes effect only then.
  [[nodiscard]] bool sets(std::string_view name) const;
  // Whether it has been given a value, now or before.
  [[nodiscard]] bool has(std::string_view name) const;

  // Refuses values that contradict each other, with the message "<field> <problem>".
  void require(bool holds, std::string_view field, std::string_view problem);

  [[nodiscard]] const Result<>& verdict() const { return verdict_; }
  [[nodiscard]] const ParamTable& table() const { return table_; }

 private:
  const Value& read(ParamSpec spec, ParamType type);
  std::size_t choice_index(ParamSpec spec);
  // Visits each item, and lastly one with no values.
  void visit_items(ParamSpec spec, const std::function<void(ParamReader&)>& visit);

  const Params* values_;
  const Params* named_;
  ParamTable table_;
  Result<> verdict_;
};

}  // namespace camrig
