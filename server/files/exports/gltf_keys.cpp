#include "files/exports/gltf_keys.h"

#include <cmath>
#include <numbers>

#include "math/rotation.h"

namespace camrig {
namespace {

// A cut is a jump between two keys that are as close as times can be. It lies this far from one
// frame to the next: clear of both, whatever a player's rounding, and at no simple fraction, on
// which a player at another rate would land.
constexpr float kCutPhase = std::numbers::phi_v<float> - 1;

}  // namespace

void GltfKeys::add(Seconds time, const State& state) {
  const auto now = static_cast<float>(time);
  if (!times_.empty() && now <= times_.back()) {
    return;
  }
  if (!times_.empty() && state.cut != last_.cut) {
    const float after = std::lerp(times_.back(), now, kCutPhase);
    const float before = std::nextafter(after, 0.0F);
    if (before > times_.back()) {
      push(before, last_);
    }
    if (after > times_.back() && after < now) {
      push(after, state);
    }
  }
  push(now, state);
}

void GltfKeys::push(float time, const State& state) {
  const Quat turn = same_sign(glm::normalize(state.orientation), last_.orientation);
  last_ = state;
  last_.orientation = turn;
  const auto single = [](double number) { return static_cast<float>(number); };
  times_.push_back(time);
  translations_.push_back(
      {single(state.position.x), single(state.position.y), single(state.position.z)});
  rotations_.push_back({single(turn.x), single(turn.y), single(turn.z), single(turn.w)});
  fovs_.push_back(single(state.fov));
}

}  // namespace camrig
