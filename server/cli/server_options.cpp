#include "cli/server_options.h"

#include <filesystem>
#include <system_error>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/log_options.h"
#include "math/frame.h"

namespace camrig {
namespace {

// The server could say only that it does not know such a token.
std::string file_for_token_problem(const std::string& token) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(token, ignored)
             ? "that is a file's name; give the token in it, as CAMRIG_TOKEN=$(cat FILE)"
             : "";
}

}  // namespace

void add_server_options(CLI::App& command, client::Options& options) {
  const auto set_server = [&options](const std::string& text) {
    const auto address = client::parse_address(text);
    if (!address) {
      throw CLI::ValidationError("--server", address.error().message);
    }
    options.server = *address;
    options.tls_ca = client::tls_ca_to_use(options.tls_ca, address->tls);
  };
  command
      .add_option_function<std::string>(
          "--server", set_server,
          fmt::format("The server; either part may be left out (default: {})",
                      to_text(options.server)))
      ->type_name("[tls://]HOST:PORT");
  command
      .add_option("--tls-ca", options.tls_ca,
                  "For tls://, trust this PEM file in place of the system's authorities "
                  "(or set CAMRIG_TLS_CA)")
      ->type_name("FILE")
      ->check(empty_path_problem);
  command.add_option("--room", options.room, "The room (default: main)")
      ->type_name("NAME")
      ->check(name_problem);
  command
      .add_option("--token", options.token, "An access token; the variable keeps it out of `ps`")
      ->type_name("TOKEN")
      ->envname("CAMRIG_TOKEN")
      ->check(file_for_token_problem);
}

void add_connection_frame(CLI::App& command, client::Options& options) {
  add_frame_option(command, [&options](Frame frame) { options.frame = frame.name(); });
}

void add_frame_option(CLI::App& command, const std::function<void(Frame)>& set) {
  const auto set_frame = [set](const std::string& name) {
    const auto frame = Frame::named(name);
    if (!frame) {
      throw CLI::ValidationError("--frame", frame.error().message);
    }
    set(*frame);
  };
  command
      .add_option_function<std::string>(
          "--frame", set_frame, "Axes and units: gltf (the default), unity, unreal, z_up or source")
      ->type_name("FRAME");
}

CLI::Option* add_seconds_option(CLI::App& command, const std::string& name,
                                std::optional<double>& seconds, const std::string& help) {
  const auto set_seconds = [name, &seconds](const std::string& text) {
    seconds = text.empty() ? std::nullopt : parse_room_time(lower_case(text));
    if (!seconds) {
      throw CLI::ValidationError(
          name, fmt::format("must be seconds, as 5, 1.5s or 2m30s, not {}", quote(text)));
    }
  };
  return command.add_option_function<std::string>(name, set_seconds, help)->type_name("SECONDS");
}

std::string name_problem(const std::string& name) {
  const auto checked = check_name("a name", name);
  return checked ? std::string() : checked.error().message;
}

std::string empty_path_problem(const std::string& path) {
  return path.empty() ? "the path is empty" : "";
}

}  // namespace camrig
