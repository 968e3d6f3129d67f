#pragma once

#include "base/result.h"
#include "params/value.h"

namespace google::protobuf {
class Struct;
class Value;
}  // namespace google::protobuf

// Parameters to and from Protobuf's JSON-like values.
namespace camrig {

// Nested objects become dotted names.
Result<Params> read_params(const google::protobuf::Struct& object);

void write_params(const Params& params, google::protobuf::Struct& out);
void write_value(const Value& value, google::protobuf::Value& out);

}  // namespace camrig
