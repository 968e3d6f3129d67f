#include "cli/serving/access_options.h"

#include <cstdlib>
#include <filesystem>

#include <CLI/CLI.hpp>
#include <spdlog/spdlog.h>

#include "base/secrets.h"
#include "base/text.h"
#include "cli/serving/token_file.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr const char* kTokenListVariable = "CAMRIG_TOKEN_LIST";

void warn_if_others_can_write(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::file_status status = fs::status(path, unknown);
  if (fs::is_regular_file(status) &&
      (status.permissions() & fs::perms::others_write) != fs::perms::none) {
    spdlog::warn("any user of this machine can add a token to {}; use chmod 600",
                 source_name_of(path));
  }
}

Result<Tokens> read_all_tokens(const std::optional<std::string>& path, const std::string& list) {
  Tokens tokens;
  if (path) {
    const Result<std::string> text = read_token_file(*path);
    CAMRIG_TRY(text);
    CAMRIG_TRY(add_toml_tokens(*text, source_name_of(*path), tokens));
    warn_if_others_can_write(*path);
  }
  CAMRIG_TRY(add_listed_tokens(list, kTokenListVariable, tokens));
  return tokens;
}

// A pipe would now read as empty, which would withdraw every token.
Result<Tokens> reread_all_tokens(const std::optional<std::string>& path, const std::string& list) {
  if (std::error_code unknown;
      path && (*path == kStandardStream || std::filesystem::is_other(*path, unknown))) {
    return invalid("{} is not a regular file, so it cannot be read again", source_name_of(*path));
  }
  return read_all_tokens(path, list);
}

}  // namespace

void add_token_file_option(CLI::App& command, std::optional<std::string>& path,
                           const std::string& help) {
  const auto set_path = [&path](const std::string& text) {
    if (text.empty()) {  // Such as a shell variable that is not set.
      throw CLI::ValidationError("--tokens", "the file's name is empty");
    }
    path = text;
  };
  command.add_option_function<std::string>("--tokens", set_path, help)
      ->type_name("FILE")
      ->envname("CAMRIG_TOKENS");
}

void add_access_options(CLI::App& command, AccessChoice& choice) {
  add_token_file_option(command, choice.token_file,
                        "Who may join, as `camrig token` writes it; SIGHUP reads it again");
  command
      .add_option("--anonymous", choice.anonymous,
                  "What a client with no token is: none, spectator, feeder or operator (default: "
                  "none, but operator on loopback with no tokens)")
      ->type_name("ROLE")
      ->check([](const std::string& text) {
        return role_named(text) || lower_case(text) == "none"
                   ? ""
                   : "must be none, spectator, feeder or operator, not " + quote(text);
      });
}

Result<> use_chosen_access(const AccessChoice& choice, ServiceOptions& service,
                           ListenOptions& listen) {
  const char* const variable = std::getenv(kTokenListVariable);
  const std::string list(bare_token(variable != nullptr ? variable : ""));
  const bool has_tokens = choice.token_file || !list.empty();
  listen.may_be_public = has_tokens || !choice.anonymous.empty();
  if (!listen.may_be_public) {
    return {};
  }
  Access& access = service.access;
  access.anonymous = role_named(choice.anonymous);
  if (!has_tokens) {
    return access.anonymous ? Result<>()
                            : invalid(
                                  "with --anonymous none and no tokens, nobody could join; give "
                                  "--tokens FILE, which `camrig token` makes");
  }
  Result<Tokens> tokens = read_all_tokens(choice.token_file, list);
  CAMRIG_TRY(tokens);
  spdlog::log(
      tokens->empty() ? spdlog::level::warn : spdlog::level::info,
      "read {}; a client with none is {}", counted(tokens->size(), "token"),
      access.anonymous ? fmt::format("let in as {}", name_of(*access.anonymous)) : "refused");
  access.tokens = std::move(*tokens);
  listen.reread_tokens = std::bind_front(reread_all_tokens, choice.token_file, list);
  return {};
}

}  // namespace camrig
