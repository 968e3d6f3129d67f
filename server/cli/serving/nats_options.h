#pragma once

#include <memory>
#include <string>

#include "bridges/relay/nats_bus.h"
#include "bridges/relay/subjects.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// The flags that say how an origin or a relay reaches NATS.
namespace camrig {

struct NatsChoice {
  NatsOptions connection;  // It has no URLs if NATS is not to be used.
  std::string prefix{Subjects::kUsualPrefix};
};

// `name` is the flag or argument that takes the URLs, which is returned.
CLI::Option* add_nats_options(CLI::App& command, NatsChoice& choice, const std::string& name,
                              const std::string& help);

}  // namespace camrig
