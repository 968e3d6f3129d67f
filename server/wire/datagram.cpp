#include "wire/datagram.h"

#include <array>
#include <memory>
#include <stdexcept>

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "camrig/v1/camrig.pb.h"
#include "wire/big_endian.h"

namespace camrig {
namespace {

using MacContext = std::unique_ptr<EVP_MAC_CTX, void (*)(EVP_MAC_CTX*)>;

// Null if OpenSSL lacks it.
MacContext make_hmac_sha256() {
  const std::unique_ptr<EVP_MAC, void (*)(EVP_MAC*)> hmac(
      EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr), EVP_MAC_free);
  MacContext context(hmac ? EVP_MAC_CTX_new(hmac.get()) : nullptr, EVP_MAC_CTX_free);
  std::string digest = OSSL_DIGEST_NAME_SHA2_256;
  const std::array params{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
                          OSSL_PARAM_construct_end()};
  if (context && EVP_MAC_CTX_set_params(context.get(), params.data()) != 1) {
    context.reset();
  }
  return context;
}

// Never null, which OpenSSL would take to mean the key that it had before.
const unsigned char* octets_of(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.empty() ? "" : bytes.data());
}

std::string tag_of(const v1::Datagram& datagram, std::string_view key) {
  std::string covered;
  append_big_endian(datagram.client(), covered);
  append_big_endian(datagram.sequence(), covered);
  return hmac_sha256(key, covered + datagram.message());
}

}  // namespace

std::string random_key() {
  std::array<unsigned char, kUdpKeyBytes> key{};
  if (RAND_bytes(key.data(), key.size()) != 1) {
    throw std::runtime_error("the system has no source of random numbers");
  }
  return {key.begin(), key.end()};
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  // Looking up the algorithms costs several times what running them does.
  thread_local const MacContext context = make_hmac_sha256();
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  std::size_t length = 0;
  if (!context || EVP_MAC_init(context.get(), octets_of(key), key.size(), nullptr) != 1 ||
      EVP_MAC_update(context.get(), octets_of(bytes), bytes.size()) != 1 ||
      EVP_MAC_final(context.get(), digest.data(), &length, digest.size()) != 1) {
    throw std::runtime_error("OpenSSL cannot compute HMAC-SHA-256");
  }
  return {digest.begin(), digest.end()};
}

bool same_secret(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

std::string seal_datagram(std::string_view key, ClientId client, std::uint64_t sequence,
                          std::string_view message) {
  v1::Datagram datagram;
  datagram.set_client(client);
  datagram.set_sequence(sequence);
  datagram.set_message(std::string(message));
  datagram.set_tag(tag_of(datagram, key));
  return datagram.SerializeAsString();
}

bool has_valid_tag(const v1::Datagram& datagram, std::string_view key) {
  return same_secret(datagram.tag(), tag_of(datagram, key));
}

}  // namespace camrig
