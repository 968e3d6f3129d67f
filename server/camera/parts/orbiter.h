#pragma once

#include <optional>

#include "camera/parts/look.h"

namespace camrig {

// The azimuth, elevation and length of an arm that the user swings and zooms.
class Orbiter {
 public:
  struct Defaults {
    Metres distance = 0;
    Degrees elevation = 0;
    Range elevation_limits = kAnyPitch;
    Seconds look_lag = 0;
    std::string_view azimuth_help;
    std::string_view distance_excludes;
  };

  struct Reach {
    Radians azimuth = 0;
    Radians elevation = 0;
    Metres length = 0;
  };

  void configure(ParamReader& params, const Defaults& defaults);

  // `distance`, if given, stands in for the parameter of that name.
  Reach step(const Moment& moment, std::optional<Metres> distance = std::nullopt);

  // For an arm in world axes: when it takes over from another rig, it keeps that rig's view.
  void inherit_view(const Moment& moment);

  void recentre(const SmoothingStep& step) {
    azimuth_.recentre(step);
    elevation_.recentre(step);
  }

  [[nodiscard]] const LookSettings& look() const { return look_; }

  void keep(Archive& archive) { archive.keep(azimuth_, elevation_, zoom_, length_); }

 private:
  Metres zoomed(Metres distance, double zoom_input);

  LookSettings look_;
  Metres distance_ = 0;
  std::optional<Metres> min_distance_;
  std::optional<Metres> max_distance_;

  ViewAngle azimuth_;
  ViewAngle elevation_;
  double zoom_ = 1;  // Times the distance.
  Smoother<double> length_;
};

}  // namespace camrig
