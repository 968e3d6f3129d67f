#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "service/role.h"

namespace camrig {

// What one secret allows. The secret itself is not kept.
struct Token {
  [[nodiscard]] bool covers(std::string_view room) const {
    return rooms.empty() || rooms.contains(room);
  }

  std::string name;    // For logs and messages.
  std::string digest;  // From `token_digest`.
  Role role = Role::Spectator;
  std::set<std::string, std::less<>> rooms;  // Empty for all.
};

using Tokens = std::vector<Token>;

// The 32 bytes of the secret's SHA-256.
std::string token_digest(std::string_view secret);

// Null if no token has this secret. Every digest is compared, and each in constant time.
const Token* find_token(const Tokens& tokens, std::string_view secret);

// Who may join a server.
struct Access {
  // If absent, a hello's token is ignored. If empty, every token is wrong.
  std::optional<Tokens> tokens;
  // The role of a client that has no token. If absent, it is refused.
  std::optional<Role> anonymous = Role::Operator;
  // Whoever may join is then a spectator.
  bool is_relay = false;

  // `token` is null for a client that has none.
  [[nodiscard]] std::optional<Role> role_of(const Token* token) const {
    const std::optional<Role> role = token != nullptr ? token->role : anonymous;
    return role && is_relay ? Role::Spectator : role;
  }
};

// "spectator", "feeder" or "operator".
std::string_view name_of(Role role);
// In any letter case.
std::optional<Role> role_named(std::string_view name);

}  // namespace camrig
