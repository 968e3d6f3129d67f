#pragma once

#include "math/types.h"
#include "world/ring.h"

namespace camrig {

// The way that a group faces, from a camera's playhead to the edge of its foresight. It turns to
// the members' mean heading as fast as they agree on it: at once for a column on the march, and
// hardly at all for a crowd that mills about.
class GroupHeading {
 public:
  // `facing` is the weighted mean of the members' unit headings. With `cut` it is taken outright.
  void extend(Seconds time, const Vec3& facing, bool cut);

  void forget_before(Seconds time);
  void forget_after(Seconds time);

  // There must have been an `extend`.
  [[nodiscard]] Radians at(Seconds time) const;
  [[nodiscard]] bool empty() const { return marks_.empty(); }

  void keep(Archive& archive) { archive.keep(marks_); }

 private:
  struct Mark {
    Seconds time = 0;
    Radians heading = 0;  // Unwrapped from the mark before.

    void keep(Archive& archive) { archive.keep(time, heading); }
  };

  Ring<Mark> marks_;
};

}  // namespace camrig
