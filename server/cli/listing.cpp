#include "cli/listing.h"

#include "report/print.h"
#include "wire/in_order.h"

namespace camrig {

std::string aligned_listing(const std::vector<ListingRow>& rows) {
  return aligned(rows, rows.front().size());
}

Result<std::string> json_listing(const google::protobuf::Message& message) {
  return json_in_order(message).map([](const std::string& json) { return json + '\n'; });
}

}  // namespace camrig
