#include "params/reader.h"

#include <algorithm>

#include "params/list.h"

namespace camrig {
namespace {

bool is_angle(Unit unit) {
  return unit == Unit::Angle || unit == Unit::AngleRate || unit == Unit::Yaw ||
         unit == Unit::YawRate;
}

std::string text_or_empty(const Value& value) {
  return value.is_null() ? std::string() : std::get<std::string>(value.data);
}

}  // namespace

const Value& ParamReader::read(ParamSpec spec, ParamType type) {
  spec.type = type;
  if (spec.usual.min == spec.usual.max) {
    spec.usual = spec.range;
  }
  const ParamSpec& row = table_.emplace_back(std::move(spec));
  const auto given = values_->find(row.name);
  return given == values_->end() ? row.fallback : given->second;
}

std::optional<double> ParamReader::optional_number(ParamSpec spec) {
  const bool angle = is_angle(spec.unit);
  const auto* number = read(std::move(spec), ParamType::Number).as<double>();
  if (number == nullptr) {
    return std::nullopt;
  }
  return angle ? to_radians(*number) : *number;
}

double ParamReader::number(ParamSpec spec) {
  return optional_number(std::move(spec)).value_or(0);
}

Degrees ParamReader::degrees(ParamSpec spec) {
  return std::get<double>(read(std::move(spec), ParamType::Number).data);
}

bool ParamReader::flag(ParamSpec spec) {
  return std::get<bool>(read(std::move(spec), ParamType::Boolean).data);
}

std::string ParamReader::target(ParamSpec spec) {
  return text_or_empty(read(std::move(spec), ParamType::Target));
}

std::string ParamReader::camera(ParamSpec spec) {
  return text_or_empty(read(std::move(spec), ParamType::Camera));
}

std::optional<Vec3> ParamReader::optional_vector(ParamSpec spec) {
  const Value& value = read(std::move(spec), ParamType::Vector);
  return value.is_null() ? std::nullopt : std::optional(to_vector(value));
}

Vec3 ParamReader::vector(ParamSpec spec) {
  return optional_vector(std::move(spec)).value_or(Vec3(0));
}

Vec3 ParamReader::direction(ParamSpec spec) {
  spec.range = kAnyOffset;
  spec.usual = {-1, 1};
  return glm::normalize(vector(std::move(spec)));
}

std::vector<Vec3> ParamReader::points(ParamSpec spec) {
  std::vector<Vec3> points;
  if (const auto* list = read(std::move(spec), ParamType::Points).as<Value::List>()) {
    std::ranges::transform(*list, std::back_inserter(points), to_vector);
  }
  return points;
}

std::size_t ParamReader::choice_index(ParamSpec spec) {
  spec.fallback = std::string(spec.choices.front());
  const std::string chosen = text_or_empty(read(std::move(spec), ParamType::Choice));
  const auto& choices = table_.back().choices;
  return static_cast<std::size_t>(std::ranges::find(choices, chosen) - choices.begin());
}

void ParamReader::visit_items(ParamSpec spec, const std::function<void(ParamReader&)>& visit) {
  const Params none;
  const std::string_view name = spec.name;
  if (const auto* items = read(std::move(spec), ParamType::List).as<Value::List>()) {
    for (std::size_t index = 0; index < items->size(); ++index) {
      ParamReader item(std::get<Value::Table>((*items)[index].data), sets(name) ? nullptr : &none);
      visit(item);
      if (verdict_ && !item.verdict_) {
        verdict_ = in_item(name, index, item.verdict_.error());
      }
    }
  }
  ParamReader blank(none, nullptr);
  visit(blank);
  table_.back().fields = std::move(blank.table_);
}

bool ParamReader::sets(std::string_view name) const {
  return named_ == nullptr || named_->contains(name);
}

bool ParamReader::has(std::string_view name) const {
  return values_->contains(name);
}

void ParamReader::require(bool holds, std::string_view field, std::string_view problem) {
  if (!holds && verdict_) {
    verdict_ = invalid_field(field, "{}", problem);
  }
}

}  // namespace camrig
