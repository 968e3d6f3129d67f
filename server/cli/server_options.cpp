#include "cli/server_options.h"

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "math/frame.h"

namespace camrig {

void add_server_options(CLI::App& command, client::Options& options) {
  const auto set_server = [&options](const std::string& text) {
    const auto address = client::parse_address(text);
    if (!address) {
      throw CLI::ValidationError("--server", address.error().message);
    }
    options.server = *address;
  };
  command
      .add_option_function<std::string>(
          "--server", set_server,
          fmt::format("The server; either part may be left out (default {})",
                      to_text(options.server)))
      ->type_name("HOST:PORT");
  command.add_option("--room", options.room, "The room (default main)")
      ->type_name("NAME")
      ->check(name_problem);
}

void add_connection_frame(CLI::App& command, client::Options& options) {
  const auto set_frame = [&options](const std::string& name) {
    const auto frame = Frame::named(name);
    if (!frame) {
      throw CLI::ValidationError("--frame", frame.error().message);
    }
    options.frame = frame->name();
  };
  command
      .add_option_function<std::string>(
          "--frame", set_frame, "Coordinates: gltf (default), unity, unreal, z_up or source")
      ->type_name("FRAME");
}

std::string name_problem(const std::string& name) {
  const auto checked = check_name("a name", name);
  return checked ? std::string() : checked.error().message;
}

}  // namespace camrig
