#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace camrig {

// Whether a connection's TLS certificate is for a DNS name. Empty on a plain connection.
using CertifiedNames = std::function<bool(std::string_view name)>;

struct HttpRequest {
  std::string method;
  std::string path;  // Decoded, and without its query.
  bool is_http_1_1 = true;
  // By lower-case name. Repeated ones are joined with ", ".
  std::map<std::string, std::string, std::less<>> headers;
  bool host_is_certified = false;  // It came by TLS, with a certificate for the name in Host.

  // These reveal nothing, so they are answered to anyone, even without TLS.
  [[nodiscard]] bool is_probe() const { return path == "/healthz" || path == "/readyz"; }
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
