#include "cli/serving/limit_options.h"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/subcommand.h"

namespace camrig {

void add_limit_option(CLI::App& command, Limits& limits) {
  const auto set_each = [&limits](const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments) {
      if (const Result<> set = set_limit(assignment, limits); !set) {
        throw CLI::ValidationError("--limit", set.error().message);
      }
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--limit", set_each, "Change a limit, such as rooms=8; `camrig limits` lists them")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_limits(CLI::App& app, Job& job) {
  const auto limits = std::make_shared<Limits>();
  CLI::App& command = *app.add_subcommand("limits", "List the limits that a server can be given");
  add_limit_option(command, *limits);
  command.footer(R"(Examples:
  camrig limits
  camrig limits --limit message_bytes=256KiB   check a value before serving with it)");
  command.callback([&job, limits] {
    job = [limits]() -> Result<> {
      fmt::print("{}", limits_as_markdown(*limits));
      return {};
    };
  });
}

}  // namespace camrig
