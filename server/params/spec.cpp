#include "params/spec.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "params/list.h"

namespace camrig {
namespace {

bool is_length(Unit unit) {
  return unit == Unit::Length || unit == Unit::Speed;
}

double sign_across(Unit unit, Frame frame) {
  return unit == Unit::Yaw || unit == Unit::YawRate ? frame.handedness() : 1;
}

double number_out(Unit unit, double number, Frame frame) {
  return is_length(unit) ? frame.length_out(number) : number * sign_across(unit, frame);
}

bool is_choice(const ParamSpec& spec, const Value& value) {
  const auto* text = value.as<std::string>();
  return text != nullptr && std::ranges::count(spec.choices, *text) > 0;
}

// Each of these gives nothing for a value that is not allowed.

std::optional<Value> canonical_number(const ParamSpec& spec, const Value& value, Frame frame) {
  const auto* number = value.as<double>();
  // Compared in the user's own unit, so that a bound that we print is itself accepted.
  const Range range = in_frame(spec, spec.range, frame);
  if (number == nullptr || std::isnan(*number) || *number < range.min || *number > range.max) {
    return std::nullopt;
  }
  const double converted =
      is_length(spec.unit) ? frame.length_in(*number) : *number * sign_across(spec.unit, frame);
  return std::clamp(converted, spec.range.min, spec.range.max);
}

std::optional<Value> canonical_vector(const ParamSpec& spec, const Value& value, Frame frame) {
  const auto* list = value.as<Value::List>();
  const auto allowed = [&](const Value& item) {
    return canonical_number(spec, item, frame).has_value();
  };
  if (list == nullptr || list->size() != 3 || !std::ranges::all_of(*list, allowed)) {
    return std::nullopt;
  }
  const Vec3 vector = to_vector(value);
  if (is_length(spec.unit)) {
    return frame.point_in(vector);
  }
  constexpr double kShortestDirection = 1e-9;
  if (glm::length(vector) < kShortestDirection) {
    return std::nullopt;
  }
  return frame.direction_in(vector);
}

std::optional<Value> canonical_points(const ParamSpec& spec, const Value& value, Frame frame) {
  const auto* list = value.as<Value::List>();
  if (list == nullptr || list->empty() || list->size() > limits::kPointsPerPath) {
    return std::nullopt;
  }
  Value::List points;
  for (const Value& item : *list) {
    std::optional<Value> point = canonical_vector(spec, item, frame);
    if (!point) {
      return std::nullopt;
    }
    points.push_back(std::move(*point));
  }
  return Value(std::move(points));
}

std::optional<Value> canonical_name(const Value& value) {
  // Tracking data numbers its players, so `target = 7` means the name "7".
  constexpr double kLargestExactInteger = 9e15;
  const auto* number = value.as<double>();
  if (number != nullptr && *number == std::trunc(*number) &&
      std::abs(*number) <= kLargestExactInteger) {
    return std::to_string(static_cast<std::int64_t>(*number));
  }
  const auto* text = value.as<std::string>();
  return text != nullptr && check_name("name", *text) ? std::optional(value) : std::nullopt;
}

std::optional<Value> canonical_value(const ParamSpec& spec, const Value& value, Frame frame) {
  switch (spec.type) {
    case ParamType::Number:
      return is_choice(spec, value) ? value : canonical_number(spec, value, frame);
    case ParamType::Boolean:
      return value.as<bool>() != nullptr ? std::optional(value) : std::nullopt;
    case ParamType::Choice:
      return is_choice(spec, value) ? std::optional(value) : std::nullopt;
    case ParamType::Target:
    case ParamType::Camera:
      return canonical_name(value);
    case ParamType::Vector:
      return canonical_vector(spec, value, frame);
    case ParamType::Points:
      return canonical_points(spec, value, frame);
    case ParamType::List:
      break;
  }
  return std::nullopt;
}

std::size_t fewest_items(const ParamSpec& spec) {
  return spec.required ? 1 : 0;
}

std::string allowed_list_text(const ParamSpec& spec) {
  std::vector<std::string_view> names;
  std::ranges::transform(spec.fields, std::back_inserter(names), &ParamSpec::name);
  return fmt::format("a list of {} to {} items, each {{{}}} or just its {}", fewest_items(spec),
                     limits::kItemsPerList, fmt::join(names, ", "), names.front());
}

}  // namespace

const ParamSpec* find_spec(const ParamTable& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &ParamSpec::name);
  return found == table.end() ? nullptr : &*found;
}

Vec3 to_vector(const Value& value) {
  const auto& list = std::get<Value::List>(value.data);
  return {std::get<double>(list[0].data), std::get<double>(list[1].data),
          std::get<double>(list[2].data)};
}

Result<Value> to_canonical(const ParamSpec& spec, const Value& value, Frame frame) {
  const auto* items = spec.type == ParamType::List ? value.as<Value::List>() : nullptr;
  if (items != nullptr && items->size() >= fewest_items(spec) &&
      items->size() <= limits::kItemsPerList) {
    return list_to_canonical(spec, *items, frame);
  }
  if (std::optional<Value> canonical = canonical_value(spec, value, frame)) {
    return std::move(*canonical);
  }
  return invalid_field(spec.name, "must be {}, not {}", allowed_text(spec, frame), to_text(value));
}

Value in_frame(const ParamSpec& spec, const Value& canonical, Frame frame) {
  if (const auto* number = canonical.as<double>()) {
    return number_out(spec.unit, *number, frame) + 0.0;
  }
  const auto* list = canonical.as<Value::List>();
  if (list == nullptr) {
    return canonical;
  }
  if (spec.type == ParamType::List) {
    return list_in_frame(spec, *list, frame);
  }
  const auto vector_out = [&](const Value& value) -> Value {
    const Vec3 vector = to_vector(value);
    return (is_length(spec.unit) ? frame.point_out(vector) : frame.direction_out(vector)) + 0.0;
  };
  if (spec.type == ParamType::Vector) {
    return vector_out(canonical);
  }
  Value::List points;
  std::ranges::transform(*list, std::back_inserter(points), vector_out);
  return points;
}

Range in_frame(const ParamSpec& spec, Range canonical, Frame frame) {
  const double one = number_out(spec.unit, canonical.min, frame) + 0.0;
  const double other = number_out(spec.unit, canonical.max, frame) + 0.0;
  return {std::min(one, other), std::max(one, other)};
}

std::string_view name_across(const ParamSpec& spec, Frame frame) {
  return !spec.mirror.empty() && frame.handedness() < 0 ? spec.mirror : spec.name;
}

std::string unit_text(const ParamSpec& spec, Frame frame) {
  switch (spec.unit) {
    case Unit::None:
      return "";
    case Unit::Time:
      return "s";
    case Unit::Length:
      return std::string(frame.length_unit());
    case Unit::Speed:
      return fmt::format("{}/s", frame.length_unit());
    case Unit::Angle:
    case Unit::Yaw:
      return "deg";
    case Unit::AngleRate:
    case Unit::YawRate:
      return "deg/s";
  }
  return "";
}

std::string allowed_text(const ParamSpec& spec, Frame frame) {
  const Range range = in_frame(spec, spec.range, frame);
  const std::string unit = unit_text(spec, frame);
  const std::string bounds =
      fmt::format("{:g} to {:g}{}{}", range.min, range.max, unit.empty() ? "" : " ", unit);
  switch (spec.type) {
    case ParamType::Number:
      return "a number from " + bounds +
             (spec.choices.empty() ? "" : ", or " + either_of(spec.choices));
    case ParamType::Boolean:
      return "true or false";
    case ParamType::Choice:
      return either_of(spec.choices);
    case ParamType::Target:
    case ParamType::Camera:
      return fmt::format("a {}'s name, of 1 to {} printable bytes",
                         spec.type == ParamType::Target ? "target" : "camera", limits::kNameBytes);
    case ParamType::Vector:
      return is_length(spec.unit) ? "[x, y, z], each from " + bounds
                                  : "a direction [x, y, z] that is not zero, each from " + bounds;
    case ParamType::Points:
      return fmt::format("a list of 1 to {} points [x, y, z], each coordinate from {}",
                         limits::kPointsPerPath, bounds);
    case ParamType::List:
      return allowed_list_text(spec);
  }
  return "";
}

}  // namespace camrig
