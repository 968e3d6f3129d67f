#include "wire/datagram.h"

#include <array>
#include <stdexcept>

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "camrig/v1/camrig.pb.h"
#include "wire/big_endian.h"

namespace camrig {
namespace {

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
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(),
           nullptr) == nullptr) {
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
