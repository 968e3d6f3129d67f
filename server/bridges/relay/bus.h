#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "service/bridge.h"

namespace camrig {

struct BusMessage {
  std::string subject;
  std::string bytes;
  Seconds waited = 0;  // Since it reached this process.
};

struct BusState {
  bool is_connected = false;
  std::size_t backlog_bytes = 0;
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
  std::uint64_t parcels_dropped = 0;
  std::uint64_t messages_dropped = 0;
};

// Publish and subscribe, at most once, in each sender's order. No call waits for the network.
class Bus {
 public:
  using Send = std::function<void(const std::string& subject, std::string_view bytes)>;
  // Encodes and sends some messages. It runs on the bus's own thread.
  using Parcel = std::function<void(const Send& send)>;

  virtual ~Bus() = default;

  // From then until `stop`, it calls `wake` when there is something to `take`.
  virtual void start(const Bridge::Wake& wake) = 0;
  // What has been posted is still sent.
  virtual void stop() = 0;

  // `bytes` is about what the parcel holds. The oldest are dropped if too many wait, and all of
  // them while there is no connection.
  virtual void post(std::size_t bytes, Parcel parcel) = 0;
  // Replaces its subscriptions, before it sends any parcel that is posted later.
  virtual void listen_to(std::set<std::string> subjects) = 0;
  virtual std::vector<BusMessage> take() = 0;

  [[nodiscard]] virtual BusState state() const = 0;

  void post_message(std::string subject, std::string bytes);
  void write_metrics(MetricsPage& page) const;
};

}  // namespace camrig
