#pragma once

#include <deque>
#include <mutex>
#include <string>

#include "net/context.h"

namespace camrig {

// Hands datagrams from the thread that reads the port to the one that has their client.
class DatagramInbox {
 public:
  explicit DatagramInbox(NetContext& receiver) : receiver_(receiver) {}

  // From any thread. False if too many wait already.
  [[nodiscard]] bool add(const UdpPath& path, std::string_view bytes);

 private:
  struct Waiting {
    UdpPath path;
    std::string bytes;
  };

  void deliver();
  // False if there is none, and then the next `add` has `deliver` called again.
  bool take(Waiting& next);

  NetContext& receiver_;
  std::mutex mutex_;
  std::deque<Waiting> waiting_;
  std::size_t bytes_ = 0;
  bool is_delivering_ = false;
};

}  // namespace camrig
