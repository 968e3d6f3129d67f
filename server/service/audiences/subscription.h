#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"
#include "math/frame.h"
#include "service/show.h"

namespace camrig {

enum class Delivery : std::uint8_t { Binary, Json, Datagrams };

// What a client is shown, where that is not the room's show itself.
struct Vantage {
  ClientId owner = 0;  // Of a view that is one client's. It keeps addresses out of their order.
  const ShowView* view = nullptr;

  auto operator<=>(const Vantage&) const = default;
};

// How often a subscriber gets a frame, and a message.
struct Pacing {
  // From the fields of `Subscribe`.
  static Result<Pacing> of(double pose_rate, Seconds batch_time, std::uint32_t tick_rate);

  std::uint32_t stride = 1;  // Ticks from one frame to the next.
  std::uint32_t batch = 1;   // The most frames in a message.

  auto operator<=>(const Pacing&) const = default;
};

// All that decides the bytes of a client's frames, and their place in a tick.
struct Subscription {
  [[nodiscard]] std::size_t poses_in(const Show& show) const {
    return all ? show.camera_count() : cameras.size();
  }
  // Poses, targets and obstacles.
  [[nodiscard]] std::size_t items_in(const Show& show) const;
  [[nodiscard]] const ShowView& view_of(const Show& show) const {
    return vantage.view != nullptr ? *vantage.view : show;
  }

  bool is_spectators = true;  // It is compared first, so that the crew never waits behind a crowd.
  std::vector<std::string> cameras;  // Sorted, each once.
  bool all = false;
  bool targets = false;
  Frame frame;
  Delivery delivery = Delivery::Binary;
  Pacing pacing;
  Vantage vantage;

  auto operator<=>(const Subscription&) const = default;
};

}  // namespace camrig
