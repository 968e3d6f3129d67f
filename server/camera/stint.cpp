#include "camera/stint.h"

#include <algorithm>

#include "math/ramp.h"

namespace camrig {

Stint::Stint(const std::string& name, const Sighting& seen, Seconds time, std::uint32_t shot,
             bool fades_in)
    : observed_{seen, time}, fades_in_(fades_in), shot_(shot), began_(time) {
  reader_.aim_at(name, Vec3(0));
}

void Stint::observe(const std::optional<Sighting>& seen, Seconds time) {
  if (seen && continues_in(seen)) {
    observed_ = {*seen, time};
  }
}

void Stint::forget_after(Seconds time) {
  for (Seconds* instant : {&ended_, &fades_from_}) {
    if (*instant > time) {
      *instant = kUnlimited;
    }
  }
}

Sighting Stint::read(const Tracks& tracks, const GroupClock& clock, Seconds time, Seconds dt) {
  if (!lost_) {
    reader_.run_backwards(clock.is_backwards());
    const std::optional<Subject> subject = reader_.read(tracks, clock.room_time(time), dt);
    if (subject && subject->target.segment == observed_.seen.segment) {
      Sighting seen = subject->target;
      // As it is shown. At a track's very end, its own velocity is only an estimate.
      if (shown_ && dt > 0) {
        seen.velocity = (seen.position - shown_->seen.position) / dt;
      }
      shown_ = {seen, time};
      return seen;
    }
    lost_ = true;
    observed_ = shown_.value_or(observed_);
  }
  return drifted(time);
}

Sighting Stint::foresee(const std::optional<Sighting>& seen, Seconds time) const {
  return seen && continues_in(seen) ? *seen : drifted(time);
}

bool Stint::has_begun(Seconds time) const {
  constexpr Seconds kRounding = 1e-7;
  return began_ <= time + kRounding;
}

double Stint::presence(Seconds time, Seconds fade) const {
  return risen(began_, began_ + fade, time, fade);
}

double Stint::settled(Seconds time, Seconds fade) const {
  return risen(began_ + fade, began_ + (3 * fade), time, fade);
}

double Stint::risen(Seconds from, Seconds to, Seconds time, Seconds fade) const {
  const double in = fades_in_ ? ramp_between(from, to, time) : 1;
  return in * (1 - ramp_between(fades_from_, fades_from_ + fade, time));
}

// A dead stop would jolt the group's centre.
Sighting Stint::drifted(Seconds time) const {
  const Seconds since = std::max(time - observed_.time, 0.0);
  const double left = Track::kCoastSeconds / (since + Track::kCoastSeconds);
  Sighting seen = observed_.seen;
  seen.position += seen.velocity * (since * left);
  seen.velocity *= left * left;
  seen.source_time.reset();
  seen.evidence = Evidence::Stale;
  return seen;
}

}  // namespace camrig
