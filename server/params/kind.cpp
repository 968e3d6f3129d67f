#include "params/kind.h"

#include <algorithm>

namespace camrig {
namespace {

Failure unknown_parameter(const Kind& kind, std::string_view name) {
  std::vector<std::string_view> names;
  std::ranges::transform(kind.table, std::back_inserter(names), &ParamSpec::name);
  std::string hint = did_you_mean(name, names);
  if (hint.empty()) {
    hint = "; it takes " + either_of(names);
  }
  return Failure(Error{
      .message = fmt::format("{} has no parameter {}{}", kind.name, quote(name), hint),
      .field = printable(name),
  });
}

bool gives(const Params& changes, std::string_view name) {
  const auto found = changes.find(name);
  return found != changes.end() && !found->second.is_null();
}

}  // namespace

Result<Tuning> retune(const Kind& kind, Params current, const Params& changes, Frame frame) {
  Tuning tuning{.values = std::move(current)};
  for (const auto& [name, value] : changes) {
    const ParamSpec* spec = find_spec(kind.table, name);
    if (spec == nullptr) {
      return unknown_parameter(kind, name);
    }
    const std::string stored_as(name_across(*spec, frame));
    // Not every client can write a null, and letting go of a camera is an everyday request.
    if (value.is_null() || (spec->type == ParamType::Camera && value == Value(""))) {
      tuning.values.erase(stored_as);
      tuning.named[stored_as] = Value();
      continue;
    }
    if (gives(changes, spec->excludes)) {
      return invalid_field(name, "cannot be given together with {}", spec->excludes);
    }
    Result<Value> canonical = to_canonical(*spec, value, frame);
    CAMRIG_TRY(canonical);
    tuning.values.erase(std::string(spec->excludes));
    tuning.values[stored_as] = *canonical;
    tuning.named[stored_as] = std::move(*canonical);
  }
  for (const ParamSpec& spec : kind.table) {
    if (spec.required && !tuning.values.contains(spec.name) &&
        !tuning.values.contains(spec.excludes)) {
      return invalid_field(spec.name, "is required by {}: give {}", kind.name,
                           allowed_text(spec, frame));
    }
  }
  return tuning;
}

bool are_canonical(const Kind& kind, const Params& values) {
  const Result<Tuning> again = retune(kind, {}, values, Frame());
  return again && again->values == values;
}

Params carry_over(const Kind& from, const Params& values, const Kind& to) {
  Params kept;
  for (const auto& [name, value] : values) {
    const ParamSpec* was = find_spec(from.table, name);
    const ParamSpec* now = find_spec(to.table, name);
    if (now != nullptr && now->unit == was->unit && to_canonical(*now, value, Frame())) {
      kept.emplace(name, value);
    }
  }
  return kept;
}

Params in_frame(const Kind& kind, const Params& values, Frame frame) {
  Params written;
  for (const auto& [name, value] : values) {
    const ParamSpec& spec = *find_spec(kind.table, name);
    written.emplace(name_across(spec, frame), in_frame(spec, value, frame));
  }
  return written;
}

}  // namespace camrig
