#include "cli/serving/token_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <set>

#include "base/limits.h"
#include "base/secrets.h"
#include "base/text.h"
#include "files/scenes/toml_tree.h"
#include "files/text_file.h"

namespace camrig {
namespace {

constexpr std::size_t kMostTokens = 4096;
constexpr std::size_t kTokenFileBytes = 4 * limits::kMiB;

Result<> check_name_unquoted(std::string_view what, std::string_view name) {
  if (holds_token(name)) {
    return invalid("{} must not be a token, since logs show it", what);
  }
  if (!check_name(what, name)) {
    return invalid("{} must be 1 to {} bytes of UTF-8 with no control characters", what,
                   limits::kNameBytes);
  }
  return {};
}

Result<> set_token_role(std::string_view text, Token& token) {
  const std::optional<Role> role = role_named(bare_token(text));
  if (!role) {
    return invalid("role must be spectator, feeder or operator");
  }
  token.role = *role;
  return {};
}

Result<> set_token_secret(std::string_view text, Token& token) {
  const std::string_view secret = bare_token(text);
  if (secret.size() < kShortestToken || secret.size() > kLongestToken) {
    return invalid("a token must have {} to {} characters; `camrig token` makes one",
                   kShortestToken, kLongestToken);
  }
  if (secret.find_first_not_of(kTokenCharacters) != std::string_view::npos) {
    return invalid("a token may have only ASCII letters, digits and -._~+/=");
  }
  token.digest = token_digest(secret);
  return {};
}

Result<> set_token_digest(std::string_view text, Token& token) {
  constexpr std::size_t kDigits = 64;
  const std::string hex = lower_case(bare_token(text));
  if (hex.size() != kDigits || hex.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return invalid("sha256 must be {} hexadecimal digits; the secret itself goes under token",
                   kDigits);
  }
  for (std::size_t at = 0; at < kDigits; at += 2) {
    unsigned char byte = 0;
    std::from_chars(hex.data() + at, hex.data() + at + 2, byte, 16);
    token.digest += static_cast<char>(byte);
  }
  return {};
}

Result<> add_token_room(std::string_view room, Token& token) {
  CAMRIG_TRY(check_name_unquoted("a room's name", room));
  if (room == "*") {
    return invalid("rooms are named in full; for all rooms, name none");
  }
  token.rooms.emplace(room);
  return {};
}

Result<> set_token_rooms(const Value& value, Token& token) {
  const auto* list = value.as<Value::List>();
  if (list != nullptr && list->empty()) {
    return invalid("rooms is empty; leave it out for all rooms, or remove the entry for none");
  }
  for (const Value& item : list != nullptr ? *list : Value::List{value}) {
    const auto* room = item.as<std::string>();
    if (room == nullptr) {
      return invalid(R"(rooms must be a list of names in quotes, as ["main", "final"])");
    }
    CAMRIG_TRY(add_token_room(*room, token));
  }
  return {};
}

Result<> read_token_field(const TomlNode& field, Token& token) {
  constexpr std::array<std::string_view, 4> kKeys{"role", "token", "sha256", "rooms"};
  const std::string key = lower_case(field.key);
  if (field.is_table()) {
    return invalid(R"(an entry cannot hold a table; a name with a dot needs quotes, as ["a.b"])");
  }
  if (std::ranges::find(kKeys, key) == kKeys.end()) {
    return invalid("an entry takes only {}{}", either_of(kKeys), did_you_mean(key, kKeys));
  }
  if (key == "rooms") {
    return set_token_rooms(field.value, token);
  }
  const auto* text = field.value.as<std::string>();
  if (text == nullptr) {
    return invalid("{} must be text in quotes", key);
  }
  if (key == "role") {
    return set_token_role(*text, token);
  }
  if (!token.digest.empty()) {
    return invalid("an entry takes token or sha256, and not both");
  }
  return key == "token" ? set_token_secret(*text, token) : set_token_digest(*text, token);
}

// `line` is left at the fault.
Result<Token> read_token_entry(const TomlNode& entry, std::size_t& line) {
  if (!entry.is_table()) {
    return invalid("each token needs a table of its own: [NAME], and under it role and token");
  }
  Token token{.name = entry.key};
  std::set<std::string> keys;
  for (const TomlNode& field : entry.children) {
    line = field.line;
    if (!keys.insert(lower_case(field.key)).second) {
      return invalid("the entry has this key already");
    }
    CAMRIG_TRY(read_token_field(field, token));
  }
  line = entry.line;
  if (!keys.contains("role")) {
    return invalid("the entry needs a role: spectator, feeder or operator");
  }
  if (token.digest.empty()) {
    return invalid("the entry needs a token, or the sha256 of one");
  }
  return token;
}

// Keeps names and secrets apart from each other, as tokens are added to a list.
class TokenAdder {
 public:
  explicit TokenAdder(Tokens& tokens) : tokens_(tokens) {
    for (const Token& token : tokens_) {
      remember(token);
    }
  }

  Result<> add(Token token) {
    CAMRIG_TRY(check_name_unquoted("an entry's name", token.name));
    if (tokens_.size() >= kMostTokens) {
      return over_limit("tokens", "there are over {} tokens", kMostTokens);
    }
    if (names_.contains(token.name)) {
      return invalid("an earlier entry has the same name");
    }
    if (secrets_.contains(token.digest)) {
      return invalid("an earlier entry has the same token");
    }
    if (!remember(token)) {
      return invalid("a token is also the name of an entry or a room, which logs show");
    }
    tokens_.push_back(std::move(token));
    return {};
  }

 private:
  // False if some secret is now among the names that are shown.
  bool remember(const Token& token) {
    names_.insert(token.name);
    secrets_.insert(token.digest);
    const auto show = [&](const std::string& name) {
      return !secrets_.contains(*shown_.insert(token_digest(name)).first);
    };
    return show(token.name) && std::ranges::all_of(token.rooms, show) &&
           !shown_.contains(token.digest);
  }

  Tokens& tokens_;
  std::set<std::string> names_;
  std::set<std::string> secrets_;  // These two hold digests.
  std::set<std::string> shown_;
};

std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size(); start += pieces.back().size() + 1) {
    pieces.push_back(text.substr(start, text.find_first_of(separators, start) - start));
  }
  return pieces;
}

Result<Token> read_listed_token(std::string_view text) {
  constexpr std::string_view kDigestMark = "sha256=";
  const std::vector<std::string_view> parts = split_at_any(text, ":");
  if (parts.size() < 3) {
    return invalid("write NAME:ROLE:TOKEN, and then :ROOM for each room unless it is for all");
  }
  Token token{.name = std::string(parts[0])};
  CAMRIG_TRY(set_token_role(parts[1], token));
  CAMRIG_TRY(parts[2].starts_with(kDigestMark)
                 ? set_token_digest(parts[2].substr(kDigestMark.size()), token)
                 : set_token_secret(parts[2], token));
  for (const std::string_view room : std::span(parts).subspan(3)) {
    CAMRIG_TRY(add_token_room(room, token));
  }
  return token;
}

// Names have no control characters, so these are the only escapes.
std::string toml_string(std::string_view name) {
  std::string text = "\"";
  for (const char letter : name) {
    text += letter == '"' || letter == '\\' ? "\\" : "";
    text += letter;
  }
  return text + '"';
}

}  // namespace

Result<std::string> read_token_file(const std::string& path) {
  // Tokens are easily given in place of their file, and the usual error would repeat them.
  const bool may_be_secret =
      path.find_first_of(":=") != std::string::npos ||
      (path.size() >= kShortestToken && !path.ends_with(".toml") && !path.starts_with('/'));
  if (std::error_code unknown; may_be_secret && !std::filesystem::exists(path, unknown)) {
    return fail(ErrorCode::NotFound,
                "--tokens or CAMRIG_TOKENS names no file; tokens themselves go in "
                "CAMRIG_TOKEN_LIST");
  }
  return read_text(path, kTokenFileBytes);
}

Result<> add_toml_tokens(std::string_view text, std::string_view source_name, Tokens& tokens) {
  const Result<TomlNode> root = parse_toml(text, source_name);
  if (!root && root.error().code == ErrorCode::InvalidArgument) {
    // Only "source:line" is kept, since the parser's own words quote the text.
    const std::string& message = root.error().message;
    return invalid(
        R"({}: not valid TOML; write [NAME] once for each token, and under it lines such as role = "feeder", in UTF-8 with straight quotes)",
        message.substr(0, message.find(": ", source_name.size())));
  }
  CAMRIG_TRY(root);
  TokenAdder adder(tokens);
  for (const TomlNode& entry : root->children) {
    std::size_t line = entry.line;
    const Result<> added =
        read_token_entry(entry, line).and_then(std::bind_front(&TokenAdder::add, &adder));
    if (!added) {
      return at_line(source_name, line, added.error());
    }
  }
  return {};
}

Result<> add_listed_tokens(std::string_view text, std::string_view source_name, Tokens& tokens) {
  if (text.find_first_of("[\"'") != std::string_view::npos) {
    return add_toml_tokens(text, source_name, tokens);
  }
  std::vector<std::string_view> entries = split_at_any(text, ", \t\r\n");
  std::erase(entries, "");
  TokenAdder adder(tokens);
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const Result<> added =
        read_listed_token(entries[at]).and_then(std::bind_front(&TokenAdder::add, &adder));
    if (!added) {
      return invalid("{}, entry {}: {}", source_name, at + 1, added.error().message);
    }
  }
  return {};
}

std::string to_toml(const Token& token) {
  const bool is_bare = std::ranges::all_of(token.name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  std::string text = fmt::format("[{}]\nrole = \"{}\"\nsha256 = \"{}\"\n",
                                 is_bare ? token.name : toml_string(token.name),
                                 name_of(token.role), hex_of(token.digest));
  std::string rooms;
  for (const std::string& room : token.rooms) {
    rooms += (rooms.empty() ? "" : ", ") + toml_string(room);
  }
  return rooms.empty() ? text : fmt::format("{}rooms = [{}]\n", text, rooms);
}

std::string hex_of(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) {
    hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return hex;
}

}  // namespace camrig
