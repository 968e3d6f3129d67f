#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace google::protobuf {
class Message;
}

// The two forms in which `ctl` prints what a server says.
namespace camrig {

using ListingRow = std::vector<std::string>;

// The first row is the heading.
std::string aligned_listing(const std::vector<ListingRow>& rows);

// One line, in the protocol's JSON.
Result<std::string> json_listing(const google::protobuf::Message& message);

}  // namespace camrig
