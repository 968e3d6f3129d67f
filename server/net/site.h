#pragma once

#include <filesystem>
#include <map>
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
};

// What the server answers over HTTP. Its files are read once, at the start: the tick never waits on
// a disk, and no request can name anything but one of them.
class Site {
 public:
  static Result<Site> load(SiteOptions options);

  // Status 101 means that the connection becomes a WebSocket.
  [[nodiscard]] HttpResponse respond(const HttpRequest& request) const;

 private:
  [[nodiscard]] bool allows_host(std::string_view host) const;
  [[nodiscard]] bool allows_origin(std::string_view origin, std::string_view host) const;
  [[nodiscard]] HttpResponse file(std::string_view path) const;

  SiteOptions options_;
  std::map<std::string, std::string, std::less<>> files_;  // By path, from "/".
};

}  // namespace camrig
