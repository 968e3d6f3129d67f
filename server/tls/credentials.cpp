#include "tls/credentials.h"

#include <array>
#include <cerrno>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <new>
#include <vector>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "base/text.h"

namespace camrig {
namespace {

// Debian's whole list of authorities is 0.2 MiB.
constexpr std::uintmax_t kPemFileMiB = 4;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::shared_ptr<SSL_CTX> new_context(const SSL_METHOD* method) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(method), SSL_CTX_free);
  if (!context) {
    throw std::bad_alloc();
  }
  // The system's configuration may ask for more.
  if (SSL_CTX_get_min_proto_version(context.get()) < TLS1_2_VERSION) {
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  }
  // For TLS 1.2, only what 1.3 always has: forward secrecy and authenticated encryption.
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  // Renegotiation would be a handshake on the thread that ticks. Resumption would keep a secret
  // that outlives connections, and they are long and few to a client.
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  // A spectator would otherwise hold 33 KiB of buffers between frames.
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  ERR_clear_error();
  return context;
}

// `file` is what messages call it.
Result<> check_readable(const std::string& path, const std::string& file) {
  std::error_code error;
  const bool is_regular = std::filesystem::is_regular_file(path, error);
  if (!is_regular) {
    return invalid("cannot read {}: {}", file,
                   error ? error.message() : "it is not a regular file");
  }
  if (!std::ifstream(path)) {
    return invalid("cannot read {}: {}", file, std::generic_category().message(errno));
  }
  if (std::filesystem::file_size(path, error) > (kPemFileMiB << 20)) {
    return invalid("{} is larger than the limit of {} MiB", file, kPemFileMiB);
  }
  return {};
}

Failure unusable_certificates(const std::string& file) {
  const int cause = ERR_GET_REASON(ERR_peek_error());
  const std::string reason = take_tls_reason();
  return cause == PEM_R_NO_START_LINE || cause == X509_R_NO_CERTIFICATE_OR_CRL_FOUND
             ? invalid(
                   "{} holds no certificate; it must be PEM, with a line "
                   "-----BEGIN CERTIFICATE-----",
                   file)
             : invalid("cannot use {}: {}", file, reason);
}

Result<Owned<EVP_PKEY>> read_key(const std::string& path, const std::string& file) {
  CAMRIG_TRY(check_readable(path, file));
  // Without this OpenSSL would ask at the terminal, and a reload would wait for ever.
  const auto note_passphrase = [](char* /*buffer*/, int /*size*/, int /*writing*/, void* wanted) {
    *static_cast<bool*>(wanted) = true;
    return -1;
  };
  bool wants_passphrase = false;
  const Owned<BIO> in(BIO_new_file(path.c_str(), "r"), BIO_vfree);
  Owned<EVP_PKEY> key(
      in ? PEM_read_bio_PrivateKey(in.get(), nullptr, note_passphrase, &wants_passphrase) : nullptr,
      EVP_PKEY_free);
  ERR_clear_error();
  if (key) {
    return key;
  }
  return wants_passphrase
             ? invalid("{} has a passphrase; write a copy without one with `openssl pkey`", file)
             : invalid(
                   "{} holds no whole private key; it must be PEM, with a line such as "
                   "-----BEGIN PRIVATE KEY-----",
                   file);
}

std::vector<std::string> names_in(const X509* certificate) {
  const Owned<GENERAL_NAMES> entries(static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(
                                         certificate, NID_subject_alt_name, nullptr, nullptr)),
                                     GENERAL_NAMES_free);
  std::vector<std::string> names;
  for (int index = 0; index < sk_GENERAL_NAME_num(entries.get()); ++index) {
    int type = 0;
    const auto* value = static_cast<const ASN1_STRING*>(
        GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(entries.get(), index), &type));
    if (type != GEN_DNS && type != GEN_IPADD) {
      continue;
    }
    const std::string_view bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(value)),
                                 ASN1_STRING_length(value));
    std::array<char, INET6_ADDRSTRLEN> text{};
    if (type == GEN_DNS) {
      names.emplace_back(bytes);
    } else if (bytes.size() == sizeof(in_addr) || bytes.size() == sizeof(in6_addr)) {
      names.emplace_back(inet_ntop(bytes.size() == sizeof(in_addr) ? AF_INET : AF_INET6,
                                   bytes.data(), text.data(), text.size()));
    }
  }
  return names;
}

std::string minute_text(const ASN1_TIME* time) {
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}", parts.tm_year + 1900, parts.tm_mon + 1,
                     parts.tm_mday, parts.tm_hour, parts.tm_min);
}

}  // namespace

Result<TlsIdentity> TlsIdentity::load(const std::string& certificate_path,
                                      const std::string& key_path) {
  const std::string certificate_file = "the TLS certificate " + quote(certificate_path);
  const std::string key_file = "the TLS key " + quote(key_path);
  TlsIdentity identity;
  identity.context_ = new_context(TLS_server_method());
  SSL_CTX* context = identity.context_.get();

  CAMRIG_TRY(check_readable(certificate_path, certificate_file));
  if (SSL_CTX_use_certificate_chain_file(context, certificate_path.c_str()) != 1) {
    return unusable_certificates(certificate_file);
  }
  const Result<Owned<EVP_PKEY>> key = read_key(key_path, key_file);
  CAMRIG_TRY(key);
  if (X509_check_private_key(SSL_CTX_get0_certificate(context), key->get()) != 1) {
    ERR_clear_error();
    return invalid("{} does not belong to {}; in a chain, the server's own comes first", key_file,
                   certificate_file);
  }
  if (SSL_CTX_use_PrivateKey(context, key->get()) != 1) {
    return invalid("cannot use {}: {}", key_file, take_tls_reason());
  }
  return identity;
}

TlsChannel TlsIdentity::accept() const {
  SSL* ssl = SSL_new(context_.get());
  TlsChannel channel(ssl);
  SSL_set_accept_state(ssl);
  return channel;
}

std::string TlsIdentity::description() const {
  const X509* certificate = SSL_CTX_get0_certificate(context_.get());
  const std::vector<std::string> names = names_in(certificate);
  return fmt::format("{}, valid from {} to {} UTC",
                     names.empty() ? "with no subjectAltName, which browsers need"
                                   : printable(fmt::format("for {}", fmt::join(names, ", "))),
                     minute_text(X509_get0_notBefore(certificate)),
                     minute_text(X509_get0_notAfter(certificate)));
}

bool TlsIdentity::is_valid_now() const {
  const X509* certificate = SSL_CTX_get0_certificate(context_.get());
  return X509_cmp_timeframe(nullptr, X509_get0_notBefore(certificate),
                            X509_get0_notAfter(certificate)) == 0;
}

Result<TlsTrust> TlsTrust::load(const std::string& authorities_path) {
  TlsTrust trust;
  trust.context_ = new_context(TLS_client_method());
  SSL_CTX* context = trust.context_.get();
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (authorities_path.empty()) {
    SSL_CTX_set_default_verify_paths(context);
    return trust;
  }
  const std::string file = "the CA file " + quote(authorities_path);
  CAMRIG_TRY(check_readable(authorities_path, file));
  if (SSL_CTX_load_verify_file(context, authorities_path.c_str()) != 1) {
    return unusable_certificates(file);
  }
  return trust;
}

Result<TlsChannel> TlsTrust::connect(const std::string& host) const {
  SSL* ssl = SSL_new(context_.get());
  TlsChannel channel(ssl);
  SSL_set_connect_state(ssl);
  // A certificate has no IPv6 zone.
  const std::string address = host.substr(0, host.find('%'));
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), address.c_str()) == 1) {
    return channel;
  }
  // Nor has it a final dot. To OpenSSL an empty name is any name, and a leading dot any below.
  const std::string name = host.ends_with('.') ? host.substr(0, host.size() - 1) : host;
  SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  if (name.empty() || name.starts_with('.') || SSL_set1_host(ssl, name.c_str()) != 1 ||
      SSL_set_tlsext_host_name(ssl, name.c_str()) != 1) {
    ERR_clear_error();
    return invalid("{} is not a name that a certificate can be for", quote(host));
  }
  return channel;
}

}  // namespace camrig
