#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include <nats/nats.h>

#include "bridges/relay/nats_bus.h"

namespace camrig {

// A connection through libnats that can be opened again and again. Its calls may wait for a second
// or so, and are for one thread at a time.
class NatsConnection {
 public:
  // Called on one of libnats's threads, until the connection is destroyed.
  using Receiver = std::function<void(std::string_view subject, std::string_view bytes)>;

  NatsConnection() = default;
  NatsConnection(const NatsConnection&) = delete;
  NatsConnection& operator=(const NatsConnection&) = delete;
  ~NatsConnection();

  Result<> configure(const NatsOptions& options, const std::string& name, Receiver receiver);
  // The servers, without their secrets.
  [[nodiscard]] const std::string& address() const { return address_; }

  // It starts with no subscriptions.
  Result<> open();
  [[nodiscard]] bool is_open() const;

  Result<> subscribe_to(const std::set<std::string>& subjects);
  Result<> publish(const std::string& subject, std::string_view bytes);
  void flush();

 private:
  template <typename Handle>
  using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

  Result<> secure(const NatsOptions& options);
  void close();

  std::string address_;
  Receiver receiver_;
  Owned<natsOptions> options_{nullptr, natsOptions_Destroy};
  Owned<natsConnection> connection_{nullptr, natsConnection_Destroy};
  std::map<std::string, Owned<natsSubscription>> subscriptions_;
};

}  // namespace camrig
