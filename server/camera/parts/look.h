#pragma once

#include <optional>
#include <string_view>

#include "camera/rig.h"

namespace camrig {

// How look input is taken: `sensitivity`, `invert_y` and `look_smoothing`.
struct LookSettings {
  double sensitivity = 1;
  bool invert_y = false;
  Smoothing smoothing;

  // Yaw, pitch and roll.
  [[nodiscard]] Vec3 turn(const Controls& controls) const {
    return sensitivity *
           Vec3{controls.yaw, invert_y ? -controls.pitch : controls.pitch, controls.roll};
  }

  [[nodiscard]] SmoothingStep over(const Moment& moment) const {
    return smoothing.over(moment.input_dt, moment.restart);
  }
};

LookSettings read_look(ParamReader& params, Seconds default_lag = 0);

// An angle that the user turns, within optional limits. It is never wrapped, so a fast turn cannot
// reverse. Input past a limit is dropped, so turning back responds at once.
class ViewAngle {
 public:
  struct Names {
    std::string_view angle, min, max;
  };

  // A turn about the up axis: free, unless both limits are given.
  void configure_yaw(ParamReader& params, const Names& names, std::string_view help);
  // A tilt, which always has limits. The defaults are in degrees.
  void configure_pitch(ParamReader& params, const Names& names, Degrees start, Range limits,
                       std::string_view help);

  Radians turn(Radians by, const SmoothingStep& step);

  // Takes over the angle that another rig was showing, unless this one was just given.
  void inherit(Radians angle);

  // Eases back towards the configured angle, the short way. Call before `turn`.
  void recentre(const SmoothingStep& step);

  void keep(Archive& archive) { archive.keep(given_, goal_, angle_); }

 private:
  void configure(Radians rest, std::optional<Range> limits, bool set_outright);
  [[nodiscard]] Radians placed(Radians angle) const;
  [[nodiscard]] Radians limited(Radians angle) const;

  bool configured_ = false;
  bool given_ = false;
  Radians rest_ = 0;
  std::optional<Range> limits_;
  Smoother<double> goal_;  // Moves by itself only while recentring.
  Smoother<double> angle_;
};

}  // namespace camrig
