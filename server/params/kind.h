#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "params/spec.h"

namespace camrig {

// A catalogue entry: all that a user is told about a rig or a mover.
struct Kind {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> inputs;  // The fields of `Input` that it responds to.
  ParamTable table;
};

// A camera's or mover's parameters after a command, checked one by one and canonical.
struct Tuning {
  Params values;  // All that have been set. The rest have their defaults.
  Params named;   // Those that the command gave. Null where it restored the default.
};

// Applies `changes`, which are written in `frame`, to the canonical `current`.
Result<Tuning> retune(const Kind& kind, Params current, const Params& changes, Frame frame);

// Whether `retune` could have given these values.
bool are_canonical(const Kind& kind, const Params& values);

// The canonical `values` of one kind that mean the same to another, and that it accepts.
Params carry_over(const Kind& from, const Params& values, const Kind& to);

// Canonical `values` as they are written in `frame`.
Params in_frame(const Kind& kind, const Params& values, Frame frame);

// Looks a name up in a catalogue. `field` is "rig" or "mover".
template <typename Type>
Result<const Type*> find_kind(std::span<const Type> catalogue, std::string_view field,
                              std::string_view name) {
  std::vector<std::string_view> names;
  for (const Type& type : catalogue) {
    if (type.kind.name == name) {
      return &type;
    }
    names.push_back(type.kind.name);
  }
  return invalid_field(field, "must be {}, not {}{}", either_of(names), quote(name),
                       did_you_mean(name, names));
}

}  // namespace camrig
