#pragma once

#include <string_view>

#include "base/result.h"
#include "camrig/messages.h"

namespace google::protobuf {
class Struct;
}

namespace camrig::v1 {
class Description;
class Frame;
class TargetUpdate;
}  // namespace camrig::v1

// Between the installed headers' structs and Protobuf's messages.
namespace camrig::client {

ServerError to_public(const Error& error);
Frame to_public(const v1::Frame& frame);
Description to_public(const v1::Description& description);

// A string that is not UTF-8 makes its whole message unreadable, id and all, so the server could
// neither name the field nor answer the request.
Result<> check_text(std::string_view field, std::string_view text);

Result<> write_params(const Params& params, google::protobuf::Struct& written);
Result<> write_update(const TargetUpdate& update, v1::TargetUpdate& written);

}  // namespace camrig::client
