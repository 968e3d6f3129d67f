#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "camera/director/claims.h"
#include "camera/director/composition.h"
#include "camera/director/verdict.h"

namespace camrig::director {

struct Source;

// The few actors that one shot is of, its subject first.
class Troupe {
 public:
  // One that it has already, or has no room for, is left out.
  void add(ActorId id) {
    if (size_ < kMostMembers && std::ranges::count(ids(), id) == 0) {
      ids_.at(size_++) = id;
    }
  }
  [[nodiscard]] std::span<const ActorId> ids() const { return std::span(ids_).first(size_); }

 private:
  std::array<ActorId, kMostMembers> ids_{};
  std::size_t size_ = 0;
};

// A shot that could be on air, and how good it is expected to be.
struct Option {
  const Source* source = nullptr;  // Null for a shot of the director's own.
  Setup setup;
  Radians yaw = 0;  // At the playhead.
  Troupe members;
  double appeal = 1;  // Scales all that it is worth.
  Series<View> views;

  // Until walls are taken into account, which is slow, these are the best that could be hoped for.
  bool walls_checked = false;
  Series<double> worth{};                    // A second.
  Series<double> forfeit{};                  // For leaving it just before this beat.
  std::array<double, kMostClaims> covers{};  // How well it shows each event as it happens, 0 to 1.
  double shows_subject = 0;                  // Over the next second, 0 to 1.

  // Of cutting to it from the shot on air.
  Breaches breaches;
  double entry_cost = 0;

  [[nodiscard]] bool is_of_two() const { return source == nullptr && members.ids().size() == 2; }
};

}  // namespace camrig::director
