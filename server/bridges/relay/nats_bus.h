#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bridges/relay/bus.h"

namespace camrig {

struct NatsOptions {
  // Of one cluster's servers. Each may hold a user and password, or a token.
  std::vector<std::string> urls;
  // Paths. Each may be empty.
  std::string credentials;
  std::string authority;
  std::string certificate;
  std::string key;
};

// Its error does not quote the URL, which may hold a password.
Result<> check_nats_url(std::string_view url);

// It fails only for options that could never work. Once started, it keeps trying to connect.
// `name` is shown by NATS's monitoring. A process has at most one.
Result<std::unique_ptr<Bus>> make_nats_bus(const NatsOptions& options, const std::string& name);

}  // namespace camrig
