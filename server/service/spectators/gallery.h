#pragma once

#include <map>
#include <memory>
#include <vector>

#include "room/spectator_rules.h"
#include "service/audiences/subscription.h"
#include "service/show.h"

namespace camrig {

class Booth;
class DelayedShow;

// A room's side for spectators: the show behind their delay, and the cameras that are their own.
// With no delay and no such cameras it does nothing, and they share the others' frames.
class Gallery {
 public:
  // The show must outlive it. One that is not live has nothing to hide, and gets no delay.
  Gallery(Show& show, const SpectatorRules& rules, std::size_t most_held_bytes);
  Gallery(const Gallery&) = delete;
  Gallery& operator=(const Gallery&) = delete;
  ~Gallery();

  // Call it once the show has been resumed, before any spectator has come.
  void start_over(const Resumption& resumption);

  [[nodiscard]] const SpectatorRules& rules() const { return rules_; }

  // Fails if the show must not be given `action`, since no more can be held back.
  [[nodiscard]] Result<> check_room_for(const Action& action) const;
  // Follows each step of the show, and returns the work done as that does.
  std::size_t step();
  // Brings a spectator's own cameras, if it has any, up to that step. They may have missed some.
  void film(ClientId spectator);
  // Those that it has finished with, for freeing where that holds up no tick.
  std::vector<std::shared_ptr<const Level>> take_old_levels();

  // A spectator's command, which can reach only its own cameras. It may change its `vantage_of`.
  Result<> apply(const Command& command);
  // It must have been unsubscribed.
  void leave(ClientId spectator);

  [[nodiscard]] Vantage vantage_of(ClientId spectator) const;
  [[nodiscard]] bool owns(ClientId spectator, std::string_view camera) const;
  // Of all its spectators.
  [[nodiscard]] std::size_t own_cameras() const { return own_cameras_; }

 private:
  void count_own_cameras(std::size_t before, std::size_t after);

  Show& show_;
  SpectatorRules rules_;
  std::size_t most_held_bytes_;
  std::unique_ptr<DelayedShow> delayed_;  // Null if there is no delay.
  // One that has had a camera stays, so that a name that is used again still shows a cut.
  std::map<ClientId, std::unique_ptr<Booth>> booths_;
  std::map<ClientId, Booth*> filming_;  // Those that have a camera now.
  std::size_t own_cameras_ = 0;
};

}  // namespace camrig
