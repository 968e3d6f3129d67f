#include "cli/serving/spectator_options.h"

#include <CLI/CLI.hpp>
#include <spdlog/spdlog.h>

#include "base/text.h"
#include "cli/common_options.h"
#include "service/service.h"

namespace camrig {
namespace {

constexpr double kUsualFeedMargin = 0.5;  // Seconds, as docs/spectators.md advises.

// Whether a room's scene has cameras, and spectators may watch none of them.
bool hides_every_camera(const StartingRoom& room) {
  bool has_cameras = false;
  for (const Action& action : room.actions) {
    if (const auto* const camera = std::get_if<SetCamera>(&action)) {
      const auto entry = camera->params.find("delay");
      const double* const delay =
          entry == camera->params.end() ? nullptr : entry->second.as<double>();
      if (delay != nullptr && *delay >= room.spectators.delay) {
        return false;
      }
      has_cameras = true;
    }
  }
  return has_cameras && room.spectators.delay > 0;
}

}  // namespace

void add_spectator_delay_option(CLI::App& command, SpectatorChoice& choice) {
  add_seconds_option(command, "--spectator-delay", choice.delay,
                     "How far behind the action spectators are kept, in every room (default: 0)")
      ->check(seconds_up_to(limits::kDelaySeconds));
}

void add_spectator_cameras_option(CLI::App& command, SpectatorChoice& choice) {
  command
      .add_option("--spectator-cameras", choice.cameras,
                  "How many cameras of its own each spectator may make (default: 0)")
      ->type_name("N")
      ->check(CLI::Range(0, static_cast<int>(kMostOwnCameras)).description(""));
}

void use_chosen_spectator_rules(const SpectatorChoice& choice, ServiceOptions& service) {
  const auto use = [&](SpectatorRules& rules) {
    rules = {choice.delay.value_or(rules.delay), choice.cameras.value_or(rules.cameras)};
  };
  use(service.usual_spectators);
  for (StartingRoom& room : service.rooms) {
    use(room.spectators);
    if (room.spectators.delay > 0 && service.access.anonymous &&
        service.access.anonymous != Role::Spectator) {
      spdlog::warn(
          "room {} keeps spectators {:g} s behind, but a client with no token is not one and "
          "watches live; give --tokens FILE or --anonymous spectator",
          quote(room.name), room.spectators.delay);
    }
    if (hides_every_camera(room)) {
      spdlog::warn(
          "no camera in the scene of room {} has a delay of at least {:g} s, which spectators need "
          "to watch it; give one `delay = {:g}`",
          quote(room.name), room.spectators.delay, room.spectators.delay + kUsualFeedMargin);
    }
  }
}

}  // namespace camrig
