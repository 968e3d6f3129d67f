#pragma once

#include <map>

#include "math/types.h"
#include "world/controls.h"

namespace camrig {

// Turns the input that clients report for one camera or mover into each tick's controls. One client
// drives at a time. The others' totals are followed too, so that taking over causes no jump.
class Driver {
 public:
  // How long `move` is held after the last input, and how long an idle driver keeps its seat.
  static constexpr Seconds kHoldSeconds = 0.5;

  void report(ClientId client, const InputState& state, Seconds now);
  void leave(ClientId client);

  // What was done since the last call.
  Controls take(Seconds now);

  // Of the last input that was applied.
  [[nodiscard]] ClientId client() const { return client_; }
  [[nodiscard]] std::uint32_t sequence() const { return sequence_; }

  void keep(Archive& archive) {
    archive.keep(last_reports_, pending_, client_, sequence_, heard_until_, seated_until_);
  }

 private:
  std::map<ClientId, InputState> last_reports_;
  Controls pending_;
  ClientId client_ = 0;
  std::uint32_t sequence_ = 0;
  Seconds heard_until_ = 0;
  Seconds seated_until_ = 0;
};

}  // namespace camrig
