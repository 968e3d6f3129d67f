#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "net/http_message.h"

namespace camrig {

struct SiteOptions {
  std::filesystem::path folder;  // The viewer's files. Empty for none.
  // Beyond the server's own. "*" allows any.
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  bool open_metrics = false;  // To anyone who can connect.
};

// Answers the paths that tell how the server is, and gives nothing for others. A request that is
// `foreign` has a Host or an Origin that the site does not allow.
using StatusPages = std::function<std::optional<HttpResponse>(const HttpRequest&, bool is_foreign)>;

// What the server answers over HTTP. Its files are read once, at the start: the tick never waits on
// a disk, and no request can name anything but one of them.
class Site {
 public:
  static Result<Site> load(SiteOptions options);

  // Status 101 means that the connection becomes a WebSocket.
  [[nodiscard]] HttpResponse respond(const HttpRequest& request,
                                     const StatusPages& status = {}) const;
  [[nodiscard]] const SiteOptions& options() const { return options_; }

 private:
  [[nodiscard]] bool allows_host(std::string_view host) const;
  [[nodiscard]] bool allows_origin(std::string_view origin, std::string_view host) const;
  [[nodiscard]] HttpResponse file(std::string_view path) const;

  SiteOptions options_;
  std::map<std::string, std::string, std::less<>> files_;  // By path, from "/".
};

}  // namespace camrig
