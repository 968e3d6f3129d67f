#include <cstdio>
#include <filesystem>
#include <memory>

#include <CLI/CLI.hpp>
#include <dirent.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/secrets.h"
#include "base/text.h"
#include "cli/common_options.h"
#include "cli/serving/access_options.h"
#include "cli/serving/token_file.h"
#include "cli/subcommand.h"
#include "files/output_file.h"
#include "files/text_file.h"
#include "wire/datagram.h"

namespace camrig {
namespace {

constexpr std::size_t kTokenRandomBytes = 20;

struct TokenOptions {
  std::string name;
  std::string role;
  std::vector<std::string> rooms;
  std::optional<std::string> file;
};

using FolderLock = std::unique_ptr<DIR, int (*)(DIR*)>;

// Two commands at once must not lose an entry. The file is replaced, so its folder is locked.
Result<FolderLock> lock_folder_of(const std::string& path) {
  std::error_code shown_by_opendir;
  const auto file =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), shown_by_opendir);
  FolderLock folder(opendir(file.parent_path().c_str()), closedir);
  if (!folder || flock(dirfd(folder.get()), LOCK_EX) != 0) {
    return invalid("cannot write {}: {}", source_name_of(path), system_reason());
  }
  return folder;
}

// What a server would read from the file, with the token added.
Result<std::string> with_token_added(std::string text, const std::string& path,
                                     const Token& token) {
  Tokens tokens;
  CAMRIG_TRY(add_toml_tokens(text, source_name_of(path), tokens));
  if (std::ranges::find(tokens, token.name, &Token::name) != tokens.end()) {
    return invalid("{} already has a token named {}; choose another name, or remove that entry",
                   source_name_of(path), quote(token.name));
  }
  CAMRIG_TRY(add_toml_tokens(to_toml(token), "the new entry", tokens));
  if (!text.empty()) {
    text += text.ends_with('\n') ? "\n" : "\n\n";
  }
  return text + to_toml(token);
}

Result<> print_secret(const std::string& secret) {
  fmt::print("{}\n", secret);
  if (std::fflush(stdout) != 0) {
    return invalid("cannot write to standard output: {}", system_reason());
  }
  return {};
}

Result<> add_to_token_file(const std::string& path, const Token& token, const std::string& secret) {
  const Result<FolderLock> lock = lock_folder_of(path);
  CAMRIG_TRY(lock);
  umask(S_IRWXG | S_IRWXO);
  Result<OutputFile> output = OutputFile::create(path);
  CAMRIG_TRY(output);
  struct stat old{};
  const bool existed = stat(path.c_str(), &old) == 0;
  const Result<std::string> text =
      (existed ? read_token_file(path) : std::string()).and_then([&](std::string before) {
        return with_token_added(std::move(before), path, token);
      });
  CAMRIG_TRY(text);
  CAMRIG_TRY(output->write(*text));
  // First, so that the file never gets an entry whose secret nobody has.
  CAMRIG_TRY(print_secret(secret));
  CAMRIG_TRY(output->commit());
  // Under sudo, the server's own user must still be able to read it.
  if (existed && chown(path.c_str(), old.st_uid, old.st_gid) != 0) {
    fmt::print(stderr, "{} now belongs to you: {}\n", source_name_of(path), system_reason());
  }
  fmt::print(stderr,
             "Added {} {} to {}, which has only the hash: keep the token now.\n"
             "A server that is running takes it on SIGHUP.\n",
             name_of(token.role), quote(token.name), source_name_of(path));
  return {};
}

Result<> make_token(const TokenOptions& options) {
  const std::string secret =
      std::string(kTokenPrefix) + hex_of(random_key().substr(0, kTokenRandomBytes));
  const Token token{.name = options.name,
                    .digest = token_digest(secret),
                    .role = role_named(options.role).value_or(Role::Spectator),
                    .rooms = {options.rooms.begin(), options.rooms.end()}};
  if (options.file) {
    return add_to_token_file(*options.file, token, secret);
  }
  const Result<std::string> entry = with_token_added({}, {}, token);
  CAMRIG_TRY(entry);
  CAMRIG_TRY(print_secret(secret));
  fmt::print(stderr, "# For the server's token file, or for CAMRIG_TOKEN_LIST:\n{}", *entry);
  return {};
}

}  // namespace

void add_token(CLI::App& app, Job& job) {
  const auto options = std::make_shared<TokenOptions>();
  CLI::App& command = *app.add_subcommand("token", "Make an access token");
  command.add_option("NAME", options->name, "Whose it is, for the server's log")
      ->required()
      ->check(name_problem);
  command.add_option("--role", options->role, "spectator, feeder or operator")
      ->type_name("ROLE")
      ->required()
      ->check([](const std::string& text) {
        return role_named(text) ? "" : "must be spectator, feeder or operator, not " + quote(text);
      });
  command.add_option("--room", options->rooms, "A room that it is for; repeatable (default: all)")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->check([](const std::string& room) {
        return room == "*" ? "takes a room's full name; leave it out for all" : name_problem(room);
      });
  add_token_file_option(command, options->file, "Add its hash to this file, made if need be");
  command.footer(R"(Examples:
  camrig token desk --role operator --tokens tokens.toml > desk.token
  camrig token game --role feeder --room final --tokens tokens.toml
  camrig serve --tokens tokens.toml
  CAMRIG_TOKEN=$(cat desk.token) camrig ctl list

The token goes to standard output, and is kept nowhere else. Without --tokens, the entry for a
token file goes to standard error.)");
  command.callback([&job, options] {
    if (options->file == kStandardStream) {
      throw CLI::ValidationError("--tokens", "must be a file; leave it out to see the entry");
    }
    job = [options] { return make_token(*options); };
  });
}

}  // namespace camrig
