#include "cli/live/connection_options.h"

#include <filesystem>
#include <system_error>

#include <CLI/CLI.hpp>

#include "cli/common_options.h"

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

void add_connection_options(CLI::App& command, client::Options& options) {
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
  add_frame_option(
      command, "--frame", [&options](Frame frame) { options.frame = frame.name(); },
      "Axes and units");
}

CLI::Option* add_clock_option(CLI::App& command, client::Options& options,
                              const std::string& help) {
  return command.add_option("--clock", options.clock, help)->type_name("NAME")->check(name_problem);
}

}  // namespace camrig
