#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "tls/channel.h"

struct ssl_ctx_st;

// What each end of TLS reads from files. A channel may outlive the object that made it.
namespace camrig {

// A server's certificate chain and private key.
class TlsIdentity {
 public:
  // Both files are PEM, and may be the same.
  static Result<TlsIdentity> load(const std::string& certificate_path, const std::string& key_path);

  [[nodiscard]] TlsChannel accept() const;

  // As "for a.example and 192.0.2.1, valid from 2030-01-01 00:00 to 2030-04-01 00:00 UTC".
  [[nodiscard]] std::string description() const;
  [[nodiscard]] bool is_valid_now() const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

// The authorities that a client believes.
class TlsTrust {
 public:
  // Those in a PEM file, or the system's if the path is empty.
  static Result<TlsTrust> load(const std::string& authorities_path);

  // The channel accepts only a certificate for `host`, which is a DNS name or an address.
  [[nodiscard]] Result<TlsChannel> connect(const std::string& host) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace camrig
