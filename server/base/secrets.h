#pragma once

#include <string>
#include <string_view>

// What access tokens look like, so that one typed in the wrong place is not repeated.
namespace camrig {

// `camrig token` follows this with hexadecimal digits.
inline constexpr std::string_view kTokenPrefix = "camrig_token_";

inline constexpr std::size_t kShortestToken = 16;
inline constexpr std::size_t kLongestToken = 512;

// Those of RFC 6750's bearer tokens, which need no escaping in a header or a shell.
inline constexpr std::string_view kTokenCharacters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/=";

// Whether the text has a token that `camrig token` made, or much of one.
bool holds_token(std::string_view text);

// Replaces each of those with "[token]".
std::string hide_tokens(std::string_view text);

// Replaces the user and password, or the token, of each URL with "[hidden]".
std::string hide_url_credentials(std::string_view text);

// Replaces every word that is long enough to be a token, whoever chose it.
std::string hide_long_words(std::string_view text);

// Without the white space that a file or a paste leaves around a token.
std::string_view bare_token(std::string_view text);

}  // namespace camrig
