#pragma once

#include <string>

#include "base/result.h"

namespace google::protobuf {
class Message;
}

// Parameters are a map, which Protobuf would otherwise write in an order that differs by the run.
namespace camrig {

std::string serialize_in_order(const google::protobuf::Message& message);

// On one line, with zero values, as on the wire.
Result<std::string> json_in_order(const google::protobuf::Message& message);

}  // namespace camrig
