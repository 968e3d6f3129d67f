#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "service/access/tokens.h"

// Tokens as people write them: see docs/security.md. An error gives the line and never quotes it,
// since a secret may be in any part of a line that is wrong.
namespace camrig {

Result<std::string> read_token_file(const std::string& path);

// Each adds to `tokens`, and refuses a name or a secret that is there already.
Result<> add_toml_tokens(std::string_view text, std::string_view source_name, Tokens& tokens);
// TOML, or "NAME:ROLE:TOKEN[:ROOM...]" for each token, with commas or white space between.
Result<> add_listed_tokens(std::string_view text, std::string_view source_name, Tokens& tokens);

// The token's table, with its digest.
std::string to_toml(const Token& token);

std::string hex_of(std::string_view bytes);

}  // namespace camrig
