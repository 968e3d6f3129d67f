#include "cli/environment.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <ranges>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "base/secrets.h"
#include "base/text.h"

namespace camrig {
namespace {

constexpr std::string_view kVariablePrefix = "CAMRIG_";
// These stand for no server's option. The last is for the tests, and is near CAMRIG_NATS.
constexpr std::array kOtherVariables{"CAMRIG_TOKEN", "CAMRIG_TOKEN_LIST", "CAMRIG_TLS_CA",
                                     "CAMRIG_DATA"};

std::string variable_for(const CLI::Option& option) {
  std::string name = option.get_single_name();
  std::ranges::transform(name, name.begin(), [](unsigned char letter) {
    return letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  });
  return std::string(kVariablePrefix) + name;
}

// Kubernetes sets NAME_PORT like this for each Service in a pod's namespace.
bool is_service_link(std::string_view value) {
  return value.starts_with("tcp://") || value.starts_with("udp://");
}

// A value may be a token or a NATS URL that was put in the wrong variable.
std::string without_credentials(std::string_view message) {
  constexpr std::size_t kMostShown = 2048;
  return printable(hide_url_credentials(message), kMostShown);
}

bool is_switched_on(const std::string& text) {
  constexpr std::array kOn{"true", "1", "yes", "on"};
  constexpr std::array kOff{"false", "0", "no", "off"};
  const std::string word = lower_case(text);
  if (std::ranges::count(kOn, word) + std::ranges::count(kOff, word) == 0) {
    throw CLI::ValidationError("must be true or false");
  }
  return std::ranges::count(kOn, word) > 0;
}

// What the command line would have given the option. None leaves it unset.
std::vector<std::string> items_for(const CLI::Option& option, const std::string& value) {
  using Items = std::vector<std::string>;
  const int most = option.get_items_expected_max();
  if (most == 0) {
    return is_switched_on(value) ? Items{"true"} : Items{};
  }
  Items items = most > 1 ? CLI::detail::split(value, ',') : Items{value};
  for (std::string& item : items) {
    CLI::detail::trim(item);
  }
  std::erase(items, "");
  return items;
}

}  // namespace

Environment::Environment(CLI::App& app) : known_(kOtherVariables.begin(), kOtherVariables.end()) {
  bind_servers(app);
  CLI::App& health = *app.get_subcommand("health");
  bind(health, {health.get_option("--host"), health.get_option("--port")}, false);
}

void Environment::bind_servers(CLI::App& command) {
  if (command.get_option_no_throw("--drain") != nullptr) {
    const auto is_setting = [&](CLI::Option* option) { return option != command.get_help_ptr(); };
    bind(command, command.get_options(is_setting), true);
  }
  for (CLI::App* subcommand : command.get_subcommands([](CLI::App* /*any*/) { return true; })) {
    bind_servers(*subcommand);
  }
}

void Environment::bind(CLI::App& command, const std::vector<CLI::Option*>& options, bool serves) {
  Variables variables;
  for (CLI::Option* option : options) {
    const std::string& variable = variables[option] = variable_for(*option);
    known_.push_back(variable);
    option->envname("")->description(fmt::format("{} [{}]", option->get_description(), variable));
  }
  const auto read = [this, &command, options, variables, serves](const CLI::results_t& /*none*/) {
    if (command.parsed() && command.get_help_ptr()->empty()) {
      is_for_server_ = serves;
      for (CLI::Option* option : options) {
        take(*option, variables.at(option));
      }
      for (CLI::Option* option : options) {
        check_company(*option, variables);
      }
    }
    return true;
  };
  // A hidden option's callback is the only hook between reading the flags and requiring them.
  command.add_option("--from-environment", read)->expected(0)->group("")->force_callback();
}

void Environment::take(CLI::Option& option, const std::string& variable) {
  const char* const found = std::getenv(variable.c_str());
  const std::string value = CLI::detail::trim_copy(found != nullptr ? found : "");
  if (!option.empty() || value.empty()) {
    return;
  }
  try {
    if (const std::vector<std::string> items = items_for(option, value); !items.empty()) {
      option.add_result(items)->run_callback();
      used_[variable] = items;
    }
  } catch (const CLI::ParseError& error) {
    std::string_view problem = error.what();
    if (const std::string flag = option.get_name() + ": "; problem.starts_with(flag)) {
      problem.remove_prefix(flag.size());
    }
    const char* const hint = is_service_link(value) ? "; Kubernetes sets this for a Service named "
                                                      "camrig, unless `enableServiceLinks: false`"
                                                    : "";
    throw CLI::ValidationError(variable, without_credentials(problem) + hint);
  }
}

// CLI11 checks this too, but would name only flags.
void Environment::check_company(CLI::Option& option, const Variables& variables) const {
  const std::string& variable = variables.at(&option);
  if (!used_.contains(variable)) {
    return;
  }
  const auto both_names = [&](CLI::Option* other) {
    return fmt::format("{} or {}", variables.at(other), other->get_name());
  };
  for (CLI::Option* needed : option.get_needs()) {
    if (needed->empty()) {
      throw CLI::RequiresError(variable, both_names(needed));
    }
  }
  for (CLI::Option* excluded : option.get_excludes()) {
    if (!excluded->empty()) {
      throw CLI::ExcludesError(variable, both_names(excluded));
    }
  }
}

void Environment::announce() const {
  if (!used_.empty()) {
    spdlog::info("using {}", fmt::join(std::views::keys(used_), ", "));
  }
  for (const char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      warn_if_misspelt(text.substr(0, equals), text.substr(equals + 1));
    }
  }
}

// Only a near miss is worth a word: scripts and Kubernetes set such variables for their own ends.
void Environment::warn_if_misspelt(std::string_view variable, std::string_view value) const {
  const std::size_t skipped = kVariablePrefix.size();
  if (lower_case(variable.substr(0, skipped)) != lower_case(kVariablePrefix) || value.empty() ||
      is_service_link(value) || std::ranges::count(known_, variable) > 0) {
    return;
  }
  std::vector<std::string_view> names;
  names.reserve(known_.size());
  for (const std::string_view name : known_) {
    names.push_back(name.substr(skipped));
  }
  if (std::string guess = did_you_mean(variable.substr(skipped), names); !guess.empty()) {
    spdlog::warn("{} is not a setting{}", quote(variable),
                 guess.insert(guess.find('\'') + 1, kVariablePrefix));
  }
}

std::string Environment::explain(std::string_view failure) const {
  // A shorter value would be found by chance.
  constexpr std::size_t kShortestQuoted = 4;
  const auto is_quoted = [&](const std::string& item) {
    return item.size() >= kShortestQuoted && failure.find(item) != std::string_view::npos;
  };
  std::vector<std::string_view> sources;
  for (const auto& [variable, items] : used_) {
    if (std::ranges::any_of(items, is_quoted)) {
      sources.push_back(variable);
    }
  }
  return sources.empty()
             ? hide_url_credentials(failure)
             : fmt::format("{} (see {})", without_credentials(failure), fmt::join(sources, ", "));
}

}  // namespace camrig
