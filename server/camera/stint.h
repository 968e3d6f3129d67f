#pragma once

#include "camera/group_clock.h"
#include "camera/subject.h"

namespace camrig {

// One unbroken stay of a target in a group, with its fades. A teleport ends one and begins another.
// A target that is gone leaves its stint to drift to rest while that fades out.
// Its times are on the `GroupClock`.
class Stint {
 public:
  Stint() = default;
  // The first stints of a shot do not fade in. `shot` counts the group's cuts.
  Stint(const std::string& name, const Sighting& seen, Seconds time, std::uint32_t shot,
        bool fades_in);

  // These follow the target at the edge of what the camera may know.
  void observe(const std::optional<Sighting>& seen, Seconds time);
  void end(Seconds time) { ended_ = time; }
  void start_fading(Seconds time) { fades_from_ = std::min(fades_from_, time); }
  void forget_after(Seconds time);

  // At the playhead, where late samples are eased in.
  Sighting read(const Tracks& tracks, const GroupClock& clock, Seconds time, Seconds dt);
  // Past the playhead. `seen` is the target's own track then.
  [[nodiscard]] Sighting foresee(const std::optional<Sighting>& seen, Seconds time) const;

  [[nodiscard]] bool continues_in(const std::optional<Sighting>& seen) const {
    return !lost_ && seen && seen->segment == observed_.seen.segment;
  }
  [[nodiscard]] bool is_open() const { return ended_ == kUnlimited; }
  [[nodiscard]] bool has_begun(Seconds time) const;
  [[nodiscard]] bool has_faded(Seconds time, Seconds fade) const {
    return time >= fades_from_ + fade;
  }
  [[nodiscard]] Seconds ended() const { return ended_; }
  [[nodiscard]] std::uint32_t shot() const { return shot_; }
  [[nodiscard]] Radians latest_heading() const { return observed_.seen.heading; }

  // As in `Member`.
  [[nodiscard]] double presence(Seconds time, Seconds fade) const;
  [[nodiscard]] double settled(Seconds time, Seconds fade) const;

  void keep(Archive& archive) {
    archive.keep(reader_, observed_, shown_, lost_, fades_in_, shot_, began_, ended_, fades_from_);
  }

 private:
  struct Glimpse {
    Sighting seen;
    Seconds time = 0;

    void keep(Archive& archive) { archive.keep(seen, time); }
  };

  [[nodiscard]] Sighting drifted(Seconds time) const;
  [[nodiscard]] double risen(Seconds from, Seconds to, Seconds time, Seconds fade) const;

  SubjectReader reader_;
  Glimpse observed_;
  std::optional<Glimpse> shown_;
  bool lost_ = false;  // The playhead has passed the last of it.
  bool fades_in_ = false;
  std::uint32_t shot_ = 0;
  Seconds began_ = 0;
  Seconds ended_ = kUnlimited;
  Seconds fades_from_ = kUnlimited;  // Later than `ended_` if there was nobody to hand over to.
};

}  // namespace camrig
