#pragma once

#include <array>
#include <vector>

#include "camera/director/forecast.h"

namespace camrig::director {

inline constexpr std::size_t kMostClaims = 8;

// An event's claim on the picture: from `lead` before it until a little after.
struct Claim {
  const Event* event = nullptr;
  Seconds ahead = 0;                 // From the playhead to the event.
  std::array<ActorId, 2> parties{};  // The same twice, if it has only one.

  [[nodiscard]] bool has_two_parties() const { return parties[0] != parties[1]; }

  // Whether `beat` is in the build-up or the moment itself, which must not be cut into.
  [[nodiscard]] bool is_unfolding(std::size_t beat, const Style& style) const;
  // What showing it at `beat` is worth a second. The best picture with no event is worth 1.
  [[nodiscard]] double worth_at(std::size_t beat, const Style& style) const;
};

// Fills `claims` with the weightiest events within the forecast, and adds their parties to it.
void gather_claims(Forecast& forecast, std::vector<Claim>& claims);

}  // namespace camrig::director
