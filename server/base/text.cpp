#include "base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <numeric>
#include <vector>

#include "base/secrets.h"
#include "base/server_limits.h"

namespace camrig {
namespace {

// The length of the character that starts `text`, or 0 for a control character or broken UTF-8.
std::size_t printable_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  if (byte(0) < 0x80) {
    return byte(0) >= 0x20 && byte(0) != 0x7f ? 1 : 0;
  }
  const auto length = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (length < 2 || length > 4 || length > text.size()) {
    return 0;
  }
  std::uint32_t code = byte(0) & (0x7fU >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xc0U) != 0x80) {
      return 0;
    }
    code = (code << 6U) | (byte(at) & 0x3fU);
  }
  // Below these are overlong forms and, for two bytes, the C1 controls.
  constexpr std::array<std::uint32_t, 3> kLowest{0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLowest.at(length - 2) && code <= 0x10ffff && !surrogate ? length : 0;
}

// Levenshtein distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at <= to.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string printable(std::string_view text, std::size_t most_bytes) {
  if (holds_token(text)) {
    return printable(hide_tokens(text), most_bytes);
  }
  std::string safe;
  while (!text.empty() && safe.size() < most_bytes) {
    const std::size_t length = printable_length(text);
    if (length == 0) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    safe += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  // An escape can end in the letter that begins a token.
  return hide_tokens(safe) + (text.empty() ? "" : "...");
}

bool is_printable(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length == 0) {
      return false;
    }
    text.remove_prefix(length);
  }
  return true;
}

std::string quote(std::string_view text) {
  return fmt::format("'{}'", printable(text));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) {
    return static_cast<char>(std::tolower(letter));
  });
  return lower;
}

Result<> check_name(std::string_view field, std::string_view name) {
  if (name.empty()) {
    return invalid_field(field, "must not be empty");
  }
  if (name.size() > limits::kNameBytes) {
    return naming_limit("name_bytes", invalid_field(field, "is {} bytes long; the limit is {}",
                                                    name.size(), limits::kNameBytes));
  }
  if (holds_token(name)) {
    return invalid_field(field, "must not hold an access token");
  }
  if (!is_printable(name)) {
    return invalid_field(field, "must be UTF-8 with no control characters, not {}", quote(name));
  }
  return {};
}

std::string either_of(std::span<const std::string_view> words) {
  std::string list;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at > 0) {
      list += at + 1 == words.size() ? " or " : ", ";
    }
    list += words[at];
  }
  return list;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> known) {
  if (typed.size() > limits::kNameBytes) {
    return {};
  }
  const std::string as_member = fmt::format(".{}", typed);
  std::string_view best;
  std::size_t best_distance = std::clamp<std::size_t>(typed.size() / 2, 1, 3) + 1;
  for (const std::string_view word : known) {
    // "fov" is a near miss for "lens.fov".
    const bool lacks_group = word.ends_with(as_member);
    // Lengths rule most words out, and far more cheaply.
    if (!lacks_group && std::max(word.size(), typed.size()) - std::min(word.size(), typed.size()) >=
                            best_distance) {
      continue;
    }
    const std::size_t distance =
        lacks_group ? 0 : edit_distance(lower_case(typed), lower_case(word));
    if (distance < best_distance) {
      best = word;
      best_distance = distance;
    }
  }
  return best.empty() ? std::string() : fmt::format("; did you mean {}?", quote(best));
}

Failure no_such(std::string_view what, std::string_view name,
                std::span<const std::string_view> existing) {
  // Searching a huge room for a near miss would make a refusal slow.
  constexpr std::size_t kMostSearched = 256;
  constexpr std::size_t kMostListed = 8;
  std::string hint = existing.size() <= kMostSearched ? did_you_mean(name, existing) : "";
  if (hint.empty() && existing.size() <= kMostListed) {
    std::vector<std::string> quoted(existing.size());
    std::ranges::transform(existing, quoted.begin(), quote);
    const std::vector<std::string_view> listed(quoted.begin(), quoted.end());
    hint = existing.empty() ? "; the room has none" : "; try " + either_of(listed);
  }
  return Failure(Error{ErrorCode::NotFound,
                       fmt::format("there is no {} {}{}", what, quote(name), hint),
                       std::string(what)});
}

}  // namespace camrig
