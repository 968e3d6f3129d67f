#include "net/datagram_inbox.h"

#include <asio/post.hpp>

namespace camrig {

bool DatagramInbox::add(const UdpPath& path, std::string_view bytes) {
  std::unique_lock lock(mutex_);
  if (bytes_ > limits::kDatagramBacklogBytes) {
    return false;
  }
  bytes_ += sizeof(Waiting) + bytes.size();
  waiting_.push_back({path, std::string(bytes)});
  if (!std::exchange(is_delivering_, true)) {
    lock.unlock();
    asio::post(receiver_.io, [this] { deliver(); });
  }
  return true;
}

bool DatagramInbox::take(Waiting& next) {
  const std::scoped_lock lock(mutex_);
  is_delivering_ = !waiting_.empty();
  if (is_delivering_) {
    next = std::move(waiting_.front());
    waiting_.pop_front();
    bytes_ -= sizeof(Waiting) + next.bytes.size();
  }
  return is_delivering_;
}

void DatagramInbox::deliver() {
  const Seconds turn_ends = receiver_.clock.now() + limits::kConnectionTurnSeconds;
  for (Waiting next; !receiver_.is_stopping && take(next);) {
    const Seconds now = receiver_.clock.now();
    receiver_.service.receive_datagram(next.path, next.bytes, now);
    if (now >= turn_ends) {
      // Connections and the tick get a turn first.
      asio::post(receiver_.io, [this] { deliver(); });
      return;
    }
  }
}

}  // namespace camrig
