#pragma once

#include "params/spec.h"

namespace camrig {

// `to_canonical` and `in_frame` for a `ParamType::List`. Each canonical item is a table of the
// fields that were given.
Result<Value> list_to_canonical(const ParamSpec& spec, const Value::List& items, Frame frame);
Value list_in_frame(const ParamSpec& spec, const Value::List& items, Frame frame);

// An error about a field of the item at `index`, as an error about the list.
Failure in_item(std::string_view list, std::size_t index, const Error& error);

}  // namespace camrig
