#include "wire/values.h"

#include <google/protobuf/struct.pb.h>

#include "base/limits.h"
#include "base/text.h"

namespace camrig {
namespace {

using WireValue = google::protobuf::Value;

Result<Value> read_value(const std::string& name, const WireValue& value) {
  switch (value.kind_case()) {
    case WireValue::kBoolValue:
      return value.bool_value();
    case WireValue::kNumberValue:
      return value.number_value();
    case WireValue::kStringValue:
      return value.string_value();
    case WireValue::kStructValue:
      return invalid_field(printable(name), "cannot have an object in its list");
    case WireValue::kListValue:
      break;
    case WireValue::kNullValue:
    case WireValue::KIND_NOT_SET:
      return Value();
  }
  Value::List list;
  for (const WireValue& item : value.list_value().values()) {
    Result<Value> read = read_value(name, item);
    CAMRIG_TRY(read);
    list.push_back(std::move(*read));
  }
  return list;
}

Result<> flatten(const google::protobuf::Struct& object, const std::string& prefix, Params& out) {
  for (const auto& [key, value] : object.fields()) {
    const std::string name = prefix + key;
    if (name.size() > limits::kNameBytes) {
      return invalid_field("params", "has a name over {} bytes long: {}", limits::kNameBytes,
                           quote(name));
    }
    if (value.has_struct_value()) {
      if (value.struct_value().fields().empty()) {
        return invalid_field(printable(name), "is an empty object, which sets nothing");
      }
      CAMRIG_TRY(flatten(value.struct_value(), name + ".", out));
      continue;
    }
    Result<Value> read = read_value(name, value);
    CAMRIG_TRY(read);
    if (!out.emplace(name, std::move(*read)).second) {
      return invalid_field(printable(name), "is given twice");
    }
  }
  return {};
}

}  // namespace

Result<Params> read_params(const google::protobuf::Struct& object) {
  Params params;
  CAMRIG_TRY(flatten(object, "", params));
  return params;
}

void write_params(const Params& params, google::protobuf::Struct& out) {
  for (const auto& [name, value] : params) {
    write_value(value, (*out.mutable_fields())[name]);
  }
}

void write_value(const Value& value, WireValue& out) {
  if (const auto* flag = value.as<bool>()) {
    out.set_bool_value(*flag);
  } else if (const auto* number = value.as<double>()) {
    out.set_number_value(*number);
  } else if (const auto* text = value.as<std::string>()) {
    out.set_string_value(*text);
  } else if (const auto* list = value.as<Value::List>()) {
    google::protobuf::ListValue& items = *out.mutable_list_value();
    for (const Value& item : *list) {
      write_value(item, *items.add_values());
    }
  } else {
    out.set_null_value(google::protobuf::NULL_VALUE);
  }
}

}  // namespace camrig
