#include "params/list.h"

#include "params/kind.h"

namespace camrig {
namespace {

// An item's fields follow the same rules as a rig's parameters.
Kind item_kind(const ParamSpec& spec) {
  return {.name = "an item", .table = spec.fields};
}

Params fields_of(const ParamSpec& spec, const Value& item) {
  const auto* table = item.as<Value::Table>();
  return table != nullptr ? *table : Params{{std::string(spec.fields.front().name), item}};
}

}  // namespace

Result<Value> list_to_canonical(const ParamSpec& spec, const Value::List& items, Frame frame) {
  const Kind kind = item_kind(spec);
  Value::List canonical;
  for (const Value& item : items) {
    Result<Tuning> tuning = retune(kind, {}, fields_of(spec, item), frame);
    if (!tuning) {
      return in_item(spec.name, canonical.size(), tuning.error());
    }
    canonical.emplace_back(std::move(tuning->values));
  }
  return Value(std::move(canonical));
}

Value list_in_frame(const ParamSpec& spec, const Value::List& items, Frame frame) {
  const Kind kind = item_kind(spec);
  Value::List written;
  for (const Value& item : items) {
    written.emplace_back(in_frame(kind, fields_of(spec, item), frame));
  }
  return written;
}

Failure in_item(std::string_view list, std::size_t index, const Error& error) {
  return invalid_field(list, "item {}: {}", index + 1, error.message);
}

}  // namespace camrig
