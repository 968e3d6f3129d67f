#pragma once

#include <cstdint>

namespace camrig {

class Camera;
class Rig;
struct Moment;
struct Shot;
struct Surroundings;

namespace director {
struct Verdict;
}

// What has a hand in a pose, in order. docs/debugging.md explains each.
enum class Contributor : std::uint8_t {
  Playhead,
  Feed,
  Rig,
  Input,
  Avoid,
  Lens,
  Aim,
  Shake,
  Transition,
  LastCheck,
  Hold,
  Unexplained,
};

// Is told how cameras come by their poses, and must change nothing. A live room has none, and pays
// only for testing a pointer.
class Witness {
 public:
  virtual ~Witness() = default;

  // These two surround a camera's step. The steps of a director's sources lie within its own.
  virtual void begin(const Camera& camera, const Surroundings& room) = 0;
  virtual void end(const Camera& camera, const Surroundings& room) = 0;

  // After a change the rig steps twice in one tick: first to where it would have stood at the last.
  virtual void before_rig(const Rig& rig, const Moment& moment) = 0;
  // For the rig, and each stage that runs.
  virtual void after(Contributor contributor, const Shot& shot) = 0;
  // What the transition gave to the last check, and whether a cut was asked of it. A camera that
  // holds does not come this far.
  virtual void blended(const Shot& shot, bool cut) = 0;
  virtual void deliberated(director::Verdict verdict) = 0;
};

}  // namespace camrig
