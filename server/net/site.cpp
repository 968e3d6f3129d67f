#include "net/site.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

#include <arpa/inet.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/limits.h"
#include "base/text.h"

namespace camrig {
namespace {

namespace fs = std::filesystem;

std::string_view content_type_of(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kTypes{{
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".json", "application/json"},
      {".map", "application/json"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
  }};
  const auto* found =
      std::ranges::find_if(kTypes, [&](const auto& type) { return path.ends_with(type.first); });
  return found == kTypes.end() ? "application/octet-stream" : found->second;
}

bool is_listed(const std::vector<std::string>& list, std::string_view item) {
  return std::ranges::any_of(
      list, [&](const std::string& entry) { return entry == "*" || lower_case(entry) == item; });
}

// Whether a comma-separated header has `token`.
bool has_token(std::string_view header, std::string_view token) {
  std::string list = "," + lower_case(header) + ",";
  std::erase_if(list, [](char letter) { return letter == ' ' || letter == '\t'; });
  return list.find(fmt::format(",{},", token)) != std::string::npos;
}

// RFC 6455, section 4.2.
HttpResponse websocket_handshake(const HttpRequest& request) {
  if (request.method != "GET" || !request.is_http_1_1 ||
      !has_token(request.header("upgrade"), "websocket") ||
      !has_token(request.header("connection"), "upgrade") ||
      request.header("sec-websocket-version") != "13") {
    return {.status = 426,
            .body = "/ws takes WebSocket connections, of version 13\n",
            .headers = {"Upgrade: websocket", "Sec-WebSocket-Version: 13"}};
  }
  constexpr std::string_view kBase64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string_view key = request.header("sec-websocket-key");
  if (key.find_first_not_of(kBase64) != 22 || key.substr(22) != "==") {
    return {.status = 400, .body = "Sec-WebSocket-Key must be 16 bytes in base64\n"};
  }
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(salted.data()), salted.size(), digest.data());
  std::array<unsigned char, std::size_t{2} * SHA_DIGEST_LENGTH> text{};
  const int length = EVP_EncodeBlock(text.data(), digest.data(), digest.size());
  return {.status = 101,
          .headers = {"Upgrade: websocket", "Connection: Upgrade",
                      "Sec-WebSocket-Accept: " + std::string(text.begin(), text.begin() + length)}};
}

}  // namespace

Result<Site> Site::load(SiteOptions options) try {
  Site site;
  site.options_ = std::move(options);
  const fs::path& folder = site.options_.folder;
  if (folder.empty()) {
    return site;
  }
  std::size_t total_bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    // A link could lead out of the folder.
    if (entry.is_symlink() || !entry.is_regular_file()) {
      continue;
    }
    total_bytes += entry.file_size();
    if (total_bytes > limits::kWebBytes || site.files_.size() >= limits::kWebFiles) {
      return invalid("the viewer's folder {} holds over {} files or {} bytes",
                     quote(folder.string()), limits::kWebFiles, limits::kWebBytes);
    }
    std::ifstream in(entry.path(), std::ios::binary);
    if (!in) {
      return invalid("cannot read {}", quote(entry.path().string()));
    }
    site.files_["/" + entry.path().lexically_relative(folder).generic_string()].assign(
        std::istreambuf_iterator<char>(in), {});
  }
  return site;
} catch (const fs::filesystem_error& error) {
  return invalid("cannot read the viewer's folder {}: {}", quote(error.path1().string()),
                 error.code().message());
}

// Another site can point a DNS name of its own at this machine, and so pass for the same origin. It
// cannot do that with an address, or with localhost.
bool Site::allows_host(std::string_view host) const {
  const bool bracketed = host.starts_with('[');
  const std::string name(bracketed ? host.substr(1, host.find(']') - 1)
                                   : host.substr(0, host.find(':')));
  in6_addr address{};
  return inet_pton(bracketed ? AF_INET6 : AF_INET, name.c_str(), &address) == 1 ||
         name == "localhost" || is_listed(options_.allowed_hosts, name);
}

// Browsers always say which site's page opens a WebSocket. Other clients say nothing.
bool Site::allows_origin(std::string_view origin, std::string_view host) const {
  return origin.empty() || origin == fmt::format("http://{}", host) ||
         origin == fmt::format("https://{}", host) || is_listed(options_.allowed_origins, origin);
}

HttpResponse Site::respond(const HttpRequest& request, const StatusPages& status) const {
  const std::string host = lower_case(request.header("host"));
  const std::string origin = lower_case(request.header("origin"));
  if (request.method != "GET" && request.method != "HEAD") {
    return {.status = 405, .body = "only GET and HEAD\n", .headers = {"Allow: GET, HEAD"}};
  }
  if ((host.empty() && request.is_http_1_1) || host.find(',') != std::string::npos) {
    return {.status = 400, .body = "the request must have one Host header\n"};
  }
  const bool foreign_host = !host.empty() && !request.host_is_certified && !allows_host(host);
  const bool foreign_origin = !allows_origin(origin, host);
  // Probes and scrapers come by any name.
  if (auto page = status ? status(request, foreign_host || foreign_origin) : std::nullopt) {
    return std::move(*page);
  }
  if (foreign_host) {
    return {.status = 403,
            .body = fmt::format("host {} is not allowed; see --allow-host\n", quote(host))};
  }
  if (foreign_origin) {
    return {.status = 403,
            .body = fmt::format("origin {} is not allowed; see --allow-origin\n", quote(origin))};
  }
  return request.path == "/ws" ? websocket_handshake(request) : file(request.path);
}

HttpResponse Site::file(std::string_view path) const {
  const auto found = files_.find(path == "/" ? "/index.html" : path);
  if (found == files_.end()) {
    return {.status = 404,
            .body = files_.empty() ? "this server has no viewer; build it, or give --web DIR\n"
                                   : "not found\n"};
  }
  return {.body = found->second,
          .content_type = content_type_of(found->first),
          .headers = {"Cache-Control: no-cache",
                      "Content-Security-Policy: default-src 'self'; frame-ancestors 'self'"}};
}

}  // namespace camrig
