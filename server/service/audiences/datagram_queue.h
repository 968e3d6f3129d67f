#pragma once

#include <string_view>
#include <vector>

#include "service/link.h"

namespace camrig {

// Gathers a tick's datagrams, so that many leave in one system call.
class DatagramQueue {
 public:
  // The path and the bytes must last until `flush`.
  void add(const UdpPath& path, std::string_view bytes, DatagramSender& udp) {
    waiting_.push_back({&path, bytes});
    if (waiting_.size() == kDatagramsAtOnce) {
      flush(udp);
    }
  }

  void flush(DatagramSender& udp) {
    udp.send_all(waiting_);
    waiting_.clear();
  }

 private:
  std::vector<OutgoingDatagram> waiting_;
};

}  // namespace camrig
