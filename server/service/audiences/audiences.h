#pragma once

#include <functional>
#include <map>
#include <vector>

#include "service/audiences/audience.h"

namespace camrig {

// A room's subscribers, grouped so that a frame is encoded once for all who want the same thing.
class Audiences {
 public:
  // Replaces the session's subscription. It must be unsubscribed before it is destroyed.
  void subscribe(const Session& session, Subscription subscription);
  void unsubscribe(const Session& session);
  // Keeps the rest of its subscription. One with cameras of its own has a seat even without any.
  void move_to(const Session& session, Vantage vantage);

  // Each distinct subscription.
  void visit(const std::function<void(const Subscription&)>& each) const;
  // It changes whenever they do.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // Sends the tick to those who are due, and runs spectators' own cameras. Small frames go first,
  // the crew's before spectators'. Large ones and own cameras are charged to their spectators, who
  // miss ticks while they are over their share. If the next tick is already due, a group whose
  // links are all busy is left out, since that frame would replace this one. Returns the work done,
  // as a count of poses, targets and sends.
  std::size_t broadcast(const Broadcast& round);

 private:
  using Groups = std::map<Subscription, Audience>;

  struct Place {
    Groups::iterator group;
    std::size_t seat = 0;
  };

  std::size_t serve_freely(Audience& audience, const Broadcast& round);
  std::size_t serve_within_shares(Audience& audience, const Broadcast& round);

  Groups groups_;
  std::uint64_t revision_ = 0;
  std::uint32_t groups_made_ = 0;
  std::map<ClientId, Place> places_;
  Seconds charged_until_ = 0;  // On the CPU clock.
  // These are reused, to keep their memory.
  FrameWorkshop workshop_;
  std::vector<Audience*> charged_;
  std::vector<Audience::Seat*> timed_together_;
};

}  // namespace camrig
