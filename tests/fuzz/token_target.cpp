// The token file, and the short form that CAMRIG_TOKEN_LIST takes.
#include <algorithm>

#include "base/secrets.h"
#include "cli/serving/token_file.h"
#include "fuzz/checks.h"
#include "fuzz/target.h"

namespace camrig::fuzz {
namespace {

// Of the kind that `camrig token` makes, so it is known for one wherever it is put.
const std::string kSeedSecret = std::string(kTokenPrefix) + "0123456789abcdef";

void run_tokens(std::string_view input) {
  Tokens tokens;
  const Result<> read = input.starts_with('#') ? add_toml_tokens(input, "file", tokens)
                                               : add_listed_tokens(input, "list", tokens);
  if (!accepted(read)) {
    require(read.error().message.find(kSeedSecret) == std::string::npos, "no error shows a secret",
            read.error().message);
    return;
  }
  std::string written;
  for (const Token& token : tokens) {
    written += to_toml(token);
  }
  require(written.find(kSeedSecret) == std::string::npos, "no name is a secret", written);
  Tokens again;
  must(add_toml_tokens(written, "written", again));
  const auto all_of_it = [](const Token& token) {
    return std::tie(token.name, token.digest, token.role, token.rooms);
  };
  require(std::ranges::equal(tokens, again, {}, all_of_it, all_of_it),
          "tokens read back as they were written", written);
}

Strings token_seeds() {
  const std::string digest(64, 'a');
  return {fmt::format("# Crew\n[desk]\nrole = \"operator\"\ntoken = \"{}\"\n\n[\"a.b\"]\n"
                      "role = 'Feeder'\nsha256 = '{}'\nrooms = [\"main\", \"fi\\\"nal\"]\n",
                      kSeedSecret, digest),
          fmt::format("desk:operator:{},fans:spectator:sha256={}:main:final", kSeedSecret, digest)};
}

Strings token_words() {
  Strings words =
      words_of("role token sha256 sha256= rooms spectator feeder operator * [] \\u00e9");
  words.push_back(kSeedSecret);
  return words;
}

}  // namespace

Target token_target() {
  return {.name = "tokens", .run = run_tokens, .seeds = token_seeds, .words = token_words};
}

}  // namespace camrig::fuzz
