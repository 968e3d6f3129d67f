#pragma once

#include <functional>

#include <asio/steady_timer.hpp>

#include "net/context.h"
#include "net/datagram_inbox.h"

namespace camrig {

// One thread's service: its rooms, their ticks and their clients' connections. Nothing in it has a
// lock. Once it runs, other threads reach it only by posting to its `io`, and by its inbox.
class ServiceThread {
 public:
  ServiceThread(asio::io_context& io, Premises& premises, Station station, DatagramSender& udp,
                JournalFactory make_journal);

  NetContext& context() { return context_; }
  Service& service() { return service_; }
  DatagramInbox& inbox() { return inbox_; }

  void add_bridge(std::unique_ptr<Bridge> bridge);
  // Ticks begin when `io` runs. `after_pass` follows each pass over the rooms.
  void start(std::function<void(Seconds now)> after_pass);
  // `io` runs out of work once its clients have been told.
  void stop();

 private:
  void in_background(std::function<void()> work, std::function<void(Seconds)> then);
  asio::awaitable<void> tick(std::function<void(Seconds now)> after_pass);

  Service service_;
  NetContext context_;
  DatagramInbox inbox_{context_};
  asio::steady_timer tick_timer_;
};

}  // namespace camrig
