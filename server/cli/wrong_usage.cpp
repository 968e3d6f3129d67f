#include "cli/wrong_usage.h"

#include <algorithm>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/secrets.h"
#include "base/text.h"

namespace camrig {
namespace {

// Empty unless `command` needs a subcommand, and has a wrong word or none in its place.
std::string subcommand_problem(const CLI::App& command, const std::string& path) {
  std::vector<std::string_view> names;
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    names.emplace_back(subcommand->get_name());
  }
  const std::vector<std::string> strays = command.remaining();
  if (names.empty() || (!strays.empty() && strays.front().starts_with('-'))) {
    return {};
  }
  std::string needed = fmt::format("{} needs a subcommand: {}", quote(path), either_of(names));
  if (strays.empty()) {
    return needed;
  }
  const std::string guess = did_you_mean(strays.front(), names);
  return fmt::format("there is no subcommand {}{}", quote(strays.front()),
                     guess.empty() ? "; " + needed : guess);
}

// `ctl set` takes a bare KEY=VALUE, so people try that with `bake` and `report`.
std::string parameter_problem(const CLI::App& command) {
  const CLI::Option* const log = command.get_option_no_throw("LOG");
  const CLI::Option* const tracks = log != nullptr ? log : command.get_option_no_throw("TRACKS");
  std::vector<std::string> words = command.remaining();
  if (words.empty() || tracks == nullptr || command.get_option_no_throw("--set") == nullptr) {
    return {};
  }
  if (words.front().starts_with('-')) {
    return {};
  }
  words.insert(words.end(), tracks->results().begin(), tracks->results().end());
  const auto assignment = std::ranges::find_if(
      words, [](const std::string& word) { return word.find('=') != std::string::npos; });
  return assignment == words.end()
             ? std::string()
             : fmt::format("each parameter needs its own --set, as in --set {}",
                           printable(*assignment));
}

// The usual message would list the strays, and so repeat the token.
std::string token_problem(const CLI::App& app, const std::string& path) {
  const auto is_token_flag = [](const std::string& word) {
    return word == "--token" || word.starts_with("--token=");
  };
  if (std::ranges::none_of(app.remaining(true), is_token_flag)) {
    return {};
  }
  return fmt::format(
      "{} takes no --token there: it goes after feed, watch or ctl, and a server takes --tokens "
      "FILE",
      quote(path));
}

// CLI11 lists them backwards.
std::string stray_problem(const CLI::App& app) {
  std::vector<std::string> strays = app.remaining(true);
  std::ranges::transform(strays, strays.begin(), [](const auto& word) { return printable(word); });
  return fmt::format("unexpected argument{}: {}", strays.size() == 1 ? "" : "s",
                     fmt::join(strays, " "));
}

// CLI11 gives only its name, and a name such as NATS does not say what to type.
std::string missing_problem(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_required() && option->empty()) {
      const std::string& help = option->get_description();
      return fmt::format("{} is required: {}{}", option->get_name(), lower_case(help.substr(0, 1)),
                         help.substr(1));
    }
  }
  return {};
}

}  // namespace

std::string explain_wrong_usage(const CLI::App* app, const CLI::Error& error) {
  const CLI::App* command = app;
  std::string path = app->get_name();
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  std::string problem;
  const bool has_strays = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
  if (has_strays || dynamic_cast<const CLI::RequiredError*>(&error) != nullptr) {
    problem = token_problem(*app, path);
    if (problem.empty()) {
      problem = subcommand_problem(*command, path) + parameter_problem(*command);
    }
    if (problem.empty()) {
      problem = has_strays ? stray_problem(*app) : missing_problem(*command);
    }
  }
  return fmt::format("camrig: {}\nSee `{} --help`.\n",
                     hide_url_credentials(problem.empty() ? hide_tokens(error.what()) : problem),
                     path);
}

}  // namespace camrig
