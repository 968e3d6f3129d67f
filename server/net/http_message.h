#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace camrig {

struct HttpRequest {
  std::string method;
  std::string path;  // Decoded, and without its query.
  bool is_http_1_1 = true;
  // By lower-case name. Repeated ones are joined with ", ".
  std::map<std::string, std::string, std::less<>> headers;

  // Empty if absent.
  [[nodiscard]] std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
};

struct HttpResponse {
  std::uint16_t status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  std::vector<std::string> headers;  // Further ones, each "Name: value". Never a user's text.
};

}  // namespace camrig
