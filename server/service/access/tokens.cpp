#include "service/access/tokens.h"

#include <array>

#include <openssl/sha.h>

#include "base/secrets.h"
#include "base/text.h"
#include "wire/datagram.h"

namespace camrig {

std::string token_digest(std::string_view secret) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return {digest.begin(), digest.end()};
}

const Token* find_token(const Tokens& tokens, std::string_view secret) {
  secret = bare_token(secret);
  // A file that gives only the digest cannot be held to these when it is read.
  if (secret.size() < kShortestToken || secret.size() > kLongestToken) {
    return nullptr;
  }
  const std::string digest = token_digest(secret);
  const Token* found = nullptr;
  for (const Token& token : tokens) {
    found = same_secret(token.digest, digest) ? &token : found;
  }
  return found;
}

std::string_view name_of(Role role) {
  switch (role) {
    case Role::Spectator:
      return "spectator";
    case Role::Feeder:
      return "feeder";
    case Role::Operator:
      return "operator";
  }
  return {};
}

std::optional<Role> role_named(std::string_view name) {
  for (const Role role : {Role::Spectator, Role::Feeder, Role::Operator}) {
    if (lower_case(name) == name_of(role)) {
      return role;
    }
  }
  return std::nullopt;
}

}  // namespace camrig
