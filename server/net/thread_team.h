#pragma once

#include <deque>
#include <future>
#include <vector>

#include "net/service_thread.h"

namespace camrig {

// A server's services, with a thread for each. Thread 0 is the caller's, and all calls are on it.
class ThreadTeam {
 public:
  // `io` is thread 0's.
  ThreadTeam(asio::io_context& io, const Site& site, TlsAcceptor* tls, DatagramSender& udp,
             const ServiceOptions& options);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  ServiceThread& front() { return threads_.front(); }

  // Opens each room on its thread, and sets the other threads going. `after_pass` is thread 0's.
  Result<> start(ServiceOptions options, std::function<void(Seconds now)> after_pass);
  // Gives it to the thread that has its client.
  void receive_datagram(const UdpPath& path, std::string_view bytes);
  // Each thread has taken it up by the time of `then`.
  void set_access(const Access& access, const std::function<void()>& then);
  void stop();
  // Follows `stop`, once `io` has run out of work. It throws what ended another thread.
  void join();

 private:
  Result<> open_rooms(std::vector<StartingRoom> rooms);
  Result<> add_bridges(ServiceOptions& options);
  ServiceThread& home_of(const std::string& room);
  void launch(ServiceThread& thread);

  std::deque<asio::io_context> other_ios_;
  Premises premises_;
  std::shared_ptr<Commons> commons_;
  std::deque<ServiceThread> threads_;
  // A resumed room that waits for its clients must be found again by the thread that has it.
  std::vector<Placement> starting_rooms_;
  std::vector<std::future<void>> running_;
};

}  // namespace camrig
