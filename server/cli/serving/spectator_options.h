#pragma once

#include <cstdint>
#include <optional>

#include "math/types.h"

namespace CLI {
class App;
}

namespace camrig {

struct ServiceOptions;

// For every room, whatever its scene says.
struct SpectatorChoice {
  std::optional<Seconds> delay;
  std::optional<std::uint32_t> cameras;
};

void add_spectator_delay_option(CLI::App& command, SpectatorChoice& choice);
void add_spectator_cameras_option(CLI::App& command, SpectatorChoice& choice);

void use_chosen_spectator_rules(const SpectatorChoice& choice, ServiceOptions& service);

}  // namespace camrig
