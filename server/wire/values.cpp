#include "wire/values.h"

#include <google/protobuf/struct.pb.h>

#include "base/server_limits.h"
#include "base/text.h"

namespace camrig {
namespace {

using WireValue = google::protobuf::Value;

Value read_value(const WireValue& value) {
  switch (value.kind_case()) {
    case WireValue::kBoolValue:
      return value.bool_value();
    case WireValue::kNumberValue:
      return value.number_value();
    case WireValue::kStringValue:
      return value.string_value();
    case WireValue::kStructValue: {
      Value::Table table;
      for (const auto& [key, field] : value.struct_value().fields()) {
        table.emplace(key, read_value(field));
      }
      return table;
    }
    case WireValue::kListValue: {
      Value::List list;
      for (const WireValue& item : value.list_value().values()) {
        list.push_back(read_value(item));
      }
      return list;
    }
    case WireValue::kNullValue:
    case WireValue::KIND_NOT_SET:
      break;
  }
  return {};
}

Result<> flatten(const google::protobuf::Struct& object, const std::string& prefix, Params& out) {
  for (const auto& [key, value] : object.fields()) {
    const std::string name = prefix + key;
    if (name.size() > limits::kNameBytes) {
      return naming_limit("name_bytes", invalid_field("params", "has a name over {} bytes long: {}",
                                                      limits::kNameBytes, quote(name)));
    }
    if (value.has_struct_value()) {
      if (value.struct_value().fields().empty()) {
        return invalid_field(printable(name), "is an empty object, which sets nothing");
      }
      CAMRIG_TRY(flatten(value.struct_value(), name + ".", out));
      continue;
    }
    if (!out.emplace(name, read_value(value)).second) {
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
  } else if (const auto* table = value.as<Value::Table>()) {
    write_params(*table, *out.mutable_struct_value());
  } else {
    out.set_null_value(google::protobuf::NULL_VALUE);
  }
}

}  // namespace camrig
