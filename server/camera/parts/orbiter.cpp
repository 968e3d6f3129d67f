#include "camera/parts/orbiter.h"

#include <algorithm>
#include <numbers>

#include "math/exact.h"

namespace camrig {
namespace {

constexpr Range kArmLengths{0.001, kFar};

// With no bounds given, zoom goes this many times nearer or further, whatever the scene's scale.
constexpr double kDefaultZoomRange = 8;

}  // namespace

void Orbiter::configure(ParamReader& params, const Defaults& defaults) {
  distance_ = params.number({
      .name = "distance",
      .unit = Unit::Length,
      .fallback = defaults.distance,
      .range = kArmLengths,
      .usual = {1, 30},
      .help = "From the point of interest. Zoom input scales it.",
      .excludes = defaults.distance_excludes,
  });
  min_distance_ = params.optional_number({
      .name = "min_distance",
      .unit = Unit::Length,
      .range = kArmLengths,
      .usual = {0.5, 10},
      .help = "The nearest that the camera comes. If not set, an eighth of the distance.",
  });
  max_distance_ = params.optional_number({
      .name = "max_distance",
      .unit = Unit::Length,
      .range = kArmLengths,
      .usual = {10, 100},
      .help = "The furthest that it goes. If not set, eight times the distance.",
  });
  params.require(min_distance_.value_or(0) <= max_distance_.value_or(kFar), "min_distance",
                 "must not be above max_distance");
  if (params.sets("distance") || params.sets(defaults.distance_excludes)) {
    zoom_ = 1;
  }

  azimuth_.configure_yaw(params, {"azimuth", "min_azimuth", "max_azimuth"}, defaults.azimuth_help);
  elevation_.configure_pitch(params, {"elevation", "min_elevation", "max_elevation"},
                             defaults.elevation, defaults.elevation_limits,
                             "Of the camera above the horizon, seen from the point of interest.");
  look_ = read_look(params, defaults.look_lag);
}

void Orbiter::inherit_view(const Moment& moment) {
  if (!moment.new_rig) {
    return;
  }
  azimuth_.inherit(twist_of(moment.shown->orientation));
  // A view that was not of anything, as in first person, says nothing about a good elevation.
  if (moment.shown->focus_distance > 0) {
    elevation_.inherit(-pitch_of(moment.shown->orientation * kForward));
  }
}

Metres Orbiter::zoomed(Metres distance, double zoom_input) {
  // A bound that was given wins over one that was not.
  const Metres nearest =
      min_distance_.value_or(std::min(distance / kDefaultZoomRange, max_distance_.value_or(kFar)));
  const Metres furthest = max_distance_.value_or(std::max(distance * kDefaultZoomRange, nearest));
  Metres length = std::clamp(distance * zoom_, nearest, furthest);
  if (zoom_input != 0) {
    // Zoom past a bound is dropped, so zooming back responds at once.
    length = std::clamp(length * exact::exp(-std::numbers::ln2 * zoom_input), nearest, furthest);
    zoom_ = length / distance;
  }
  return length;
}

Orbiter::Reach Orbiter::step(const Moment& moment, std::optional<Metres> distance) {
  const SmoothingStep step = look_.over(moment);
  const Vec3 turn = look_.turn(moment.controls);
  return {
      .azimuth = azimuth_.turn(turn.x, step),
      // To look up at the subject, the camera goes down.
      .elevation = elevation_.turn(-turn.y, step),
      .length = length_.follow(zoomed(distance.value_or(distance_), moment.controls.zoom), step),
  };
}

}  // namespace camrig
