#include "cli/listing.h"

#include <algorithm>

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

namespace camrig {

std::string aligned_listing(const std::vector<ListingRow>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const ListingRow& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size() + 2);
    }
  }
  std::string text;
  for (const ListingRow& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += fmt::format("{:<{}}", row[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

Result<std::string> json_listing(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions style;
  style.always_print_primitive_fields = true;
  std::string json;
  if (const auto status = MessageToJsonString(message, &json, style); !status.ok()) {
    return invalid("the server's answer cannot be written as JSON: {}", status.ToString());
  }
  return json + '\n';
}

}  // namespace camrig
