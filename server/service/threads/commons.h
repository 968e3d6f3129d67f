#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "service/threads/room_directory.h"

namespace camrig {

struct ThreadReport;

// A quantity that one limit bounds over all threads.
class SharedTotal {
 public:
  explicit SharedTotal(std::size_t threads) : parts_(threads) {}

  // Sets one thread's part, and returns the total. Of two threads that ask at once, at least one
  // sees the other's new part.
  std::size_t total_with(std::size_t thread, std::size_t part);

 private:
  std::vector<std::atomic<std::size_t>> parts_;
};

// All that the services of one server share. Each has a thread, and any may call this.
//
// Thread 0 meets every client first. If there is to be one thread for rooms it is that one, and
// otherwise it has none, so that no tick delays a hello, a probe or another room's datagrams.
class Commons {
 public:
  explicit Commons(std::size_t room_threads);

  [[nodiscard]] std::size_t threads() const { return threads_; }
  [[nodiscard]] bool runs_rooms(std::size_t thread) const { return thread > 0 || threads_ == 1; }
  // A client's number tells its thread, so that its datagrams can be sent there.
  [[nodiscard]] std::size_t thread_of(std::uint32_t client) const { return client % threads_; }
  RoomDirectory& rooms() { return *rooms_; }
  SharedTotal& own_cameras() { return own_cameras_; }
  SharedTotal& level_bytes() { return level_bytes_; }

  // Each thread but 0 keeps one here, for 0 to read.
  void post(std::size_t thread, std::shared_ptr<const ThreadReport> report);
  [[nodiscard]] std::vector<std::shared_ptr<const ThreadReport>> reports() const;

 private:
  std::size_t threads_;
  std::shared_ptr<RoomDirectory> rooms_;
  SharedTotal own_cameras_{threads_};
  SharedTotal level_bytes_{threads_};
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const ThreadReport>> reports_;
};

// Where a service stands among its server's. By default it is the only one.
struct Station {
  std::shared_ptr<Commons> commons = std::make_shared<Commons>(1);
  std::size_t thread = 0;
};

}  // namespace camrig
