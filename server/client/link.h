#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/result.h"
#include "client/address.h"
#include "client/inbox.h"
#include "client/sockets.h"
#include "wire/framing.h"

namespace camrig::v1 {
class ClientMessage;
class ServerMessage;
class Welcome;
}  // namespace camrig::v1

namespace camrig::client {

// The workings of a `Connection`: frames and seals what goes out, sorts what comes in, and keeps
// both transports alive. Once the server is lost, every call fails with the first cause.
class Link {
 public:
  explicit Link(std::stop_token stop);
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  Result<> connect(const Address& server, const std::string& tls_ca, Instant deadline);

  // Begins to attach, which `run_until` carries on.
  Result<> open_udp(const v1::Welcome& welcome);

  Result<> send_on_stream(const v1::ClientMessage& message);
  Result<> send_by_udp(const v1::ClientMessage& message);

  // Sends and receives at least once, and until `done` holds, which gives true, or the deadline.
  Result<bool> run_until(Instant deadline, const std::function<bool()>& done);

  // An id for a request. Replies to earlier ones are no longer wanted.
  std::uint32_t await_reply();
  [[nodiscard]] v1::ServerMessage* reply() { return reply_.get(); }

  [[nodiscard]] Inbox& inbox() { return inbox_; }
  [[nodiscard]] bool lost() const { return failure_.has_value(); }
  [[nodiscard]] bool attached() const { return attached_; }
  [[nodiscard]] std::size_t unsent_bytes() const { return sockets_.unsent_bytes(); }
  [[nodiscard]] const std::string& server() const { return server_; }

 private:
  [[nodiscard]] bool uses_udp() const { return !udp_key_.empty(); }
  [[nodiscard]] Result<> status() const;
  void keep_first_failure(const Result<>& outcome);

  Result<> receive_stream();
  Result<> take_messages();
  void receive_datagrams();
  void sort(v1::ServerMessage& message);

  Result<> keep_alive();
  void send_attach();
  void send_sealed(const std::string& message);

  Sockets sockets_;
  MessageSplitter splitter_;
  Inbox inbox_;
  std::string server_;  // For messages.
  std::optional<Error> failure_;

  std::uint32_t awaited_id_ = 0;
  std::unique_ptr<v1::ServerMessage> reply_;

  Instant next_keep_alive_;
  int unanswered_keep_alives_ = 0;

  std::string udp_key_;
  std::uint32_t client_id_ = 0;
  std::uint64_t sequence_ = 0;
  std::string nonce_;
  bool attached_ = false;
};

}  // namespace camrig::client
