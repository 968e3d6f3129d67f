#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "camera/pose.h"

namespace camrig {

class Camera;
class Cameras;

struct CutMark {
  Seconds time = 0;
  std::shared_ptr<const Direction> direction;  // Null, except for a director.
};

// Where each of a room's cameras cut, as told by its poses. Every shot of a director's is marked,
// though it be the first, or joined by a blend. An instant replay is no part of the action, so the
// cuts into it, within it and out of it are not.
class CutLists {
 public:
  // A pose may be left out if its `cut`, `replay` and `direction` are those of the one before.
  void note(const std::string& camera, const Pose& pose);
  // Call it after each of their steps.
  void note_all(const Cameras& cameras);

  void forget(std::string_view camera);
  void forget_before(Seconds time);

  // In order of time.
  [[nodiscard]] std::span<const CutMark> of(std::string_view camera) const;
  // Whether some were left out, since there were already as many as may be kept.
  [[nodiscard]] bool has_overflowed() const { return has_overflowed_; }

 private:
  struct List {
    std::vector<CutMark> marks;
    std::uint32_t cut = 0;
    bool replay = false;
    std::optional<Seconds> shot_since;
  };

  // Enough of a camera's last pose to tell, without looking its name up, that it has not cut.
  struct Glance {
    const Camera* camera = nullptr;
    std::uint32_t cut = 0;
    bool replay = false;

    bool operator==(const Glance&) const = default;
  };

  void add(List& list, const Pose& pose);

  std::map<std::string, List, std::less<>> lists_;
  std::vector<Glance> glances_;  // In the order of the cameras.
  std::size_t marks_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace camrig
