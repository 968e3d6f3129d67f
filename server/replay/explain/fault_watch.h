#pragma once

#include <map>
#include <string>
#include <vector>

#include "replay/explain/fault.h"
#include "replay/explain/inquiry.h"

namespace camrig {

// Finds the faults in a stretch of a log. One that lasts is given when it ends.
class FaultWatch {
 public:
  explicit FaultWatch(const Inquiry& inquiry) : inquiry_(&inquiry) {}

  // Call after each tick.
  std::vector<Fault> observe();
  std::vector<Fault> finish(const std::optional<Error>& damage);

 private:
  struct Spell {
    FaultKind kind = FaultKind::NoPose;
    Seconds first = 0;
    Seconds last = 0;
    Seconds first_shown = 0;  // By the camera's playhead.
  };

  void watch_ticks();
  void watch_feeds();
  void watch_cameras();
  void suffer(const std::string& camera, FaultKind kind, Seconds shown);
  void end_spell(const std::string& camera, const Spell& spell);

  const Inquiry* inquiry_;
  std::optional<Seconds> start_;
  Seconds end_ = 0;
  std::map<std::string, Spell, std::less<>> spells_;  // By camera.
  std::vector<Fault> found_;
};

}  // namespace camrig
