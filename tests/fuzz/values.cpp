#include "fuzz/values.h"

#include <algorithm>
#include <limits>
#include <set>

#include "base/limits.h"
#include "camera/catalogue.h"
#include "movers/catalogue.h"

namespace camrig::fuzz {
namespace {

double number_for(const ParamSpec& spec, Random& random) {
  if (random.one_in(3)) {
    return random.one_of({spec.range.min, spec.range.max, std::max(spec.range.min, 0.0),
                          std::max(spec.range.min, 1e-300)});
  }
  return random.between(spec.usual.min, spec.usual.max);
}

Vec3 vector_for(const ParamSpec& spec, Random& random) {
  if (random.one_in(4)) {
    return {0, random.one_of({0, 1, -1}), 0};
  }
  return {number_for(spec, random), number_for(spec, random), number_for(spec, random)};
}

Value value_for(const ParamSpec& spec, Random& random) {
  Value::List items(1 + random.below(4));
  switch (spec.type) {
    case ParamType::Number:
      if (spec.choices.empty() || !random.one_in(4)) {
        return number_for(spec, random);
      }
      [[fallthrough]];
    case ParamType::Choice:
      return std::string(random.pick(spec.choices));
    case ParamType::Boolean:
      return random.one_in(2);
    case ParamType::Target:
      return any_target(random);
    case ParamType::Camera:
      return any_camera(random);
    case ParamType::Vector:
      return vector_for(spec, random);
    case ParamType::Points:
      std::ranges::generate(items, [&] { return vector_for(spec, random); });
      break;
    case ParamType::List:
      std::ranges::generate(items, [&] { return any_params(spec.fields, 2, random); });
      break;
  }
  return items;
}

void gather_words(const ParamTable& table, std::set<std::string_view>& words) {
  for (const ParamSpec& spec : table) {
    words.insert(spec.name);
    words.insert(spec.choices.begin(), spec.choices.end());
    gather_words(spec.fields, words);
  }
}

template <typename Type>
std::vector<const Kind*> kinds_of(std::span<const Type> catalogue) {
  std::vector<const Kind*> kinds;
  kinds.reserve(catalogue.size());
  for (const Type& type : catalogue) {
    kinds.push_back(&type.kind);
  }
  return kinds;
}

}  // namespace

double any_number(Random& random) {
  using Double = std::numeric_limits<double>;
  if (!random.one_in(3)) {
    return random.one_in(2) ? random.index(4) : random.between(-10, 10);
  }
  const double size =
      random.one_of({0.0, Double::denorm_min(), 1e-160, 1e-9, 0.1, 90.0, 180.0,
                     limits::kReplaySpeed, limits::kEventReachSeconds, limits::kHistorySeconds,
                     limits::kWeight, limits::kCoordinateMetres, limits::kClockSeconds, 0x1p64,
                     1e160, Double::max(), Double::infinity(), Double::quiet_NaN()});
  return random.one_in(3) ? -size : size;
}

std::string any_target(Random& random) {
  return random.one_of({"hero", "hero", "rival", "player", "extra"});
}

std::string any_camera(Random& random) {
  return random.one_of({"tv", "cam", "cam", "side"});
}

std::vector<const Kind*> rig_kinds() {
  return kinds_of(rig_catalogue());
}

std::vector<const Kind*> mover_kinds() {
  return kinds_of(mover_catalogue());
}

Params any_params(const ParamTable& table, std::size_t extras, Random& random) {
  Params params;
  for (const ParamSpec& spec : table) {
    if (spec.required || random.below(table.size()) < extras) {
      params.erase(std::string(spec.excludes));
      params[std::string(spec.name)] = value_for(spec, random);
    }
  }
  return params;
}

Strings catalogue_words() {
  std::set<std::string_view> words{"hero", "rival", "player", "tv", "cam"};
  for (const auto& kinds : {rig_kinds(), mover_kinds()}) {
    for (const Kind* kind : kinds) {
      words.insert(kind->name);
      gather_words(kind->table, words);
    }
  }
  for (const Frame frame : Frame::all()) {
    words.insert(frame.name());
  }
  return {words.begin(), words.end()};
}

}  // namespace camrig::fuzz
