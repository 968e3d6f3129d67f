#include "tls/channel.h"

#include <array>
#include <new>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace camrig {
namespace {

// In one call of `decrypt`. Key updates are tiny to send and dear to take. A peer needs one in
// hundreds of gigabytes, and a server sends two or so session tickets.
constexpr int kMostControlRecords = 16;

}  // namespace

std::string take_tls_reason() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "OpenSSL gives no reason";
}

TlsChannel::TlsChannel(ssl_st* ssl) : ssl_(ssl, SSL_free) {
  if (!ssl_) {
    throw std::bad_alloc();
  }
  // So that `SSL_read` returns after each record that has no data, which can then be counted.
  SSL_clear_mode(ssl, SSL_MODE_AUTO_RETRY);
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (SSL_get_rbio(ssl) == nullptr || SSL_get_wbio(ssl) == nullptr) {
    throw std::bad_alloc();
  }
}

void TlsChannel::push(std::string_view arrived) {
  BIO_write(SSL_get_rbio(ssl_.get()), arrived.data(), static_cast<int>(arrived.size()));
}

Result<bool> TlsChannel::shake_hands() {
  ERR_clear_error();  // Or another's error on this thread would pass for this call's.
  const int state = SSL_get_error(ssl_.get(), SSL_do_handshake(ssl_.get()));
  collect_output();
  if (state == SSL_ERROR_NONE || state == SSL_ERROR_WANT_READ) {
    return state == SSL_ERROR_NONE;
  }
  return failure();
}

Result<bool> TlsChannel::decrypt(std::string& plain) {
  ERR_clear_error();
  std::array<char, kTlsRecordBytes> record;
  for (int control_records = 0; control_records <= kMostControlRecords;) {
    const int count = SSL_read(ssl_.get(), record.data(), record.size());
    if (count > 0) {
      plain.append(record.data(), count);
      continue;
    }
    const int state = SSL_get_error(ssl_.get(), count);
    collect_output();
    if (state == SSL_ERROR_ZERO_RETURN) {
      return false;
    }
    if (state != SSL_ERROR_WANT_READ) {
      return failure();
    }
    if (BIO_ctrl_pending(SSL_get_rbio(ssl_.get())) == 0) {
      return true;
    }
    ++control_records;
  }
  return over_limit("tls_control_records", "over {} TLS records with no data came at once",
                    kMostControlRecords);
}

void TlsChannel::encrypt(std::string_view plain) {
  // A record at a time, since OpenSSL's buffer never shrinks.
  while (!plain.empty() && !output_ended_) {
    const std::string_view record = plain.substr(0, kTlsRecordBytes);
    output_ended_ = SSL_write(ssl_.get(), record.data(), static_cast<int>(record.size())) <= 0;
    collect_output();
    plain.remove_prefix(record.size());
  }
}

void TlsChannel::close() {
  if (!std::exchange(output_ended_, true)) {
    SSL_shutdown(ssl_.get());
    ERR_clear_error();
    collect_output();
  }
}

void TlsChannel::consume(std::size_t count) {
  sent_ += count;
  // Dropping the sent part only once it is the larger keeps the cost linear.
  if (sent_ * 2 >= output_.size()) {
    output_.erase(0, std::exchange(sent_, 0));
  }
}

bool TlsChannel::is_certified_for(std::string_view name) const {
  // OpenSSL takes a leading dot to mean any name below.
  return !name.empty() && !name.starts_with('.') &&
         X509_check_host(SSL_get_certificate(ssl_.get()), name.data(), name.size(), 0, nullptr) ==
             1;
}

void TlsChannel::collect_output() {
  BIO* written = SSL_get_wbio(ssl_.get());
  const std::size_t count = BIO_ctrl_pending(written);
  if (count > 0) {
    output_.resize(output_.size() + count);
    BIO_read(written, &output_[output_.size() - count], static_cast<int>(count));
  }
}

Failure TlsChannel::failure() {
  output_ended_ = true;
  const std::string reason = take_tls_reason();
  const long verdict = SSL_get_verify_result(ssl_.get());
  return verdict == X509_V_OK
             ? fail(ErrorCode::Unavailable, "{}", reason)
             : fail(ErrorCode::Unauthenticated, "{}", X509_verify_cert_error_string(verdict));
}

}  // namespace camrig
