#pragma once

#include <optional>
#include <string>

#include "net/server.h"

namespace CLI {
class App;
}

// The flags that say who may join a server.
namespace camrig {

struct AccessChoice {
  std::optional<std::string> token_file;
  std::string anonymous;  // A role or "none". Empty if it was not chosen.
};

void add_access_options(CLI::App& command, AccessChoice& choice);
void add_token_file_option(CLI::App& command, std::optional<std::string>& path,
                           const std::string& help);

// Reads the tokens, from the file and from CAMRIG_TOKEN_LIST.
Result<> use_chosen_access(const AccessChoice& choice, ServiceOptions& service,
                           ListenOptions& listen);

}  // namespace camrig
