#include "base/secrets.h"

#include <algorithm>

namespace camrig {
namespace {

constexpr std::string_view kHiddenToken = "[token]";

// The first token in the text. If there is none, the empty view at its end.
std::string_view first_token_in(std::string_view text) {
  constexpr std::size_t kFewestDigits = 8;
  for (std::size_t start = text.find(kTokenPrefix); start != std::string_view::npos;
       start = text.find(kTokenPrefix, start + 1)) {
    const std::size_t digits = start + kTokenPrefix.size();
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789abcdef", digits), text.size());
    if (end - digits >= kFewestDigits) {
      return text.substr(start, end - start);
    }
  }
  return text.substr(text.size());
}

}  // namespace

bool holds_token(std::string_view text) {
  return !first_token_in(text).empty();
}

std::string hide_tokens(std::string_view text) {
  std::string hidden;
  for (std::string_view token = first_token_in(text); !token.empty();
       token = first_token_in(text)) {
    const auto before = static_cast<std::size_t>(token.data() - text.data());
    hidden.append(text.substr(0, before)).append(kHiddenToken);
    text.remove_prefix(before + token.size());
  }
  return hidden.append(text);
}

// One slash is enough, since a URL that was taken for a path may have lost the other.
std::string hide_url_credentials(std::string_view text) {
  std::string hidden;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n", 1));
    const std::size_t start = word.find(":/");
    // A long one that was cut short may have lost its '@'.
    const std::size_t at =
        word.find('@') != std::string_view::npos ? word.rfind('@') : word.rfind("...");
    if (at != std::string_view::npos && start < at) {
      hidden.append(word.substr(0, start)).append("://[hidden]").append(word.substr(at));
    } else {
      hidden += word;
    }
    text.remove_prefix(word.size());
  }
  return hidden;
}

std::string hide_long_words(std::string_view text) {
  std::string hidden;
  while (!text.empty()) {
    const std::string_view word =
        text.substr(0, std::max<std::size_t>(text.find_first_not_of(kTokenCharacters), 1));
    hidden += word.size() >= kShortestToken ? "[hidden]" : word;
    text.remove_prefix(word.size());
  }
  return hidden;
}

std::string_view bare_token(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace camrig
