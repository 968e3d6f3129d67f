#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "room/room.h"
#include "service/session.h"

namespace camrig::v1 {
class ServerMessage;
}

namespace camrig {

enum class Delivery : std::uint8_t { Binary, Json, Datagrams };

// All that decides the bytes of a client's frames.
struct Subscription {
  std::vector<std::string> cameras;  // Sorted, each once.
  bool all = false;
  bool targets = false;
  Frame frame;
  Delivery delivery = Delivery::Binary;

  auto operator<=>(const Subscription&) const = default;
};

// The most targets and obstacles that one pose can carry.
std::size_t things_to_see(const Room& room);

// A room's subscribers, grouped so that a frame is encoded once for all who want the same thing.
class Audiences {
 public:
  Audiences();
  Audiences(const Audiences&) = delete;
  Audiences& operator=(const Audiences&) = delete;
  ~Audiences();

  // Replaces the session's subscription. It must be unsubscribed before it is destroyed.
  void subscribe(const Session& session, Subscription subscription);
  void unsubscribe(const Session& session);

  // Sends everyone the tick that the room has just run. If the next is already due, a group whose
  // links are all busy is left out, since that frame would replace this one. Returns the work done,
  // as a count of poses, targets and sends.
  std::size_t broadcast(const Room& room, bool next_is_due, DatagramSender& udp);

 private:
  using Groups = std::map<Subscription, std::vector<const Session*>>;

  struct Seat {
    Groups::iterator group;
    std::size_t index = 0;
  };

  void fill_frame(const Room& room, const Subscription& subscription);

  Groups groups_;
  std::map<ClientId, Seat> seats_;
  std::unique_ptr<v1::ServerMessage> message_;  // Reused, to keep its memory.
};

}  // namespace camrig
