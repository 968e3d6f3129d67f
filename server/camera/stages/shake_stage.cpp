#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

#include "camera/stages/framing.h"

namespace camrig {
namespace {

// Pan, tilt and roll.
using Tremor = Vec3;

// Noise as a sum of sines: exactly band-limited, and a function of time alone.
class Handheld {
 public:
  // Each axis has a wave in each half octave, for five octaves up from `hertz`.
  void tune(Radians amplitude, double hertz, std::uint64_t seed) {
    constexpr int kBands = 10;
    // A band's power over that of the one below, as measured on a real hand (docs/framing.md).
    constexpr double kFalloff = 0.57;
    waves_.clear();
    if (amplitude == 0) {
      return;
    }
    // The engine's numbers are the same everywhere, and a distribution's are not.
    std::mt19937_64 random(seed);
    const auto draw = [&] { return static_cast<double>(random() >> 11U) * 0x1p-53; };
    const double total = (1 - exact::exp(kBands * exact::log(kFalloff))) / (1 - kFalloff);
    for (int axis = 0; axis < Tremor::length(); ++axis) {
      double power = 1 / total;
      double lowest = hertz;
      for (int band = 0; band < kBands; ++band) {
        Wave& wave = waves_.emplace_back();
        wave.peak[axis] = amplitude * std::sqrt(2 * power);
        wave.rate = 2 * kPi * lowest * (1 + (draw() * (std::numbers::sqrt2 - 1)));
        wave.phase = 2 * kPi * draw();
        power *= kFalloff;
        lowest *= std::numbers::sqrt2;
      }
    }
  }

  [[nodiscard]] bool is_still() const { return waves_.empty(); }

  [[nodiscard]] Tremor at(Seconds time) const {
    Tremor sum{};
    for (const Wave& wave : waves_) {
      sum += wave.peak * exact::sin_cos((wave.rate * time) + wave.phase).sin;
    }
    return sum;
  }

 private:
  struct Wave {
    Tremor peak{};
    double rate = 0;  // Radians a second.
    Radians phase = 0;
  };

  std::vector<Wave> waves_;
};

// What an impulse of 1 does close by: a kick upwards that rings and dies away.
Tremor jolt_after(Seconds age) {
  constexpr Tremor kPeak{to_radians(0.8), to_radians(1.5), to_radians(0.6)};
  constexpr Vec3 kHertz{4.3, 6, 3.4};
  const double left = 1 - (age / kImpulseSeconds);
  const Vec3 phase = kHertz * (2 * kPi * age);
  return kPeak * (left * left * left) *
         Vec3{exact::sin_cos(phase.x).sin, exact::sin_cos(phase.y).sin,
              exact::sin_cos(phase.z).sin};
}

// Nothing, for a shock that comes from nowhere in particular.
std::optional<Vec3> origin_of(const Event& event, const Tracks& tracks) {
  if (event.position) {
    return event.position;
  }
  for (const std::string* name : {&event.other, &event.subject}) {
    if (const Track* track = tracks.find(*name)) {
      // A victim's track often ends just before the event.
      const std::optional<Sighting> seen = track->at(event.time);
      return seen ? seen->position : track->newest().position;
    }
  }
  return std::nullopt;
}

// Only turns the camera, so that it shows at any distance and moves nothing into a wall.
class ShakeStage final : public Cloneable<Stage, ShakeStage> {
 public:
  Need configure(ParamReader& params, const RigType& type) override {
    if (type.poses_bone) {
      return Need::Never;
    }
    read_handheld(params);
    gain_ = params.number({
        .name = "shake.impulse_gain",
        .fallback = 1,
        .range = {0, 100},
        .usual = {0, 3},
        .help = "Scales the jolt from an event that has an impulse. 0 turns it off.",
    });
    range_ = params.number({
        .name = "shake.impulse_range",
        .unit = Unit::Length,
        .fallback = 20,
        .range = {0.001, kFar},
        .usual = {2, 100},
        .help = "The distance at which a jolt has fallen to half.",
    });
    if (!handheld_.is_still()) {
      return Need::Always;
    }
    return gain_ > 0 ? Need::WithImpulses : Need::Never;
  }

  void apply(Shot& shot, const Moment& moment) override {
    const Tremor tremor = handheld_.at(moment.time) + jolts(shot.position, moment);
    if (tremor == Tremor(0)) {
      return;
    }
    // A long lens would magnify pan and tilt, so they shrink with it. It does not magnify roll.
    const double scale =
        std::min(half_height(shot.fov_degrees) / half_height(Lens().fov_degrees), 1.0);
    shot.orientation *= yaw_pitch_roll(tremor.x * scale, tremor.y * scale, tremor.z);
  }

  // It has no state.
  void keep(Archive& /*archive*/) override {}

 private:
  void read_handheld(ParamReader& params) {
    const Radians amplitude = params.number({
        .name = "shake.amplitude",
        .unit = Unit::Angle,
        .fallback = 0,
        .range = {0, 20},
        .usual = {0, 2},
        .help = "Handheld wobble: the RMS of each of pan, tilt and roll. With a lens under 60 "
                "degrees, pan and tilt shrink to look the same.",
    });
    const double hertz = params.number({
        .name = "shake.frequency",
        .fallback = 0.2,
        .range = {0.001, 10},
        .usual = {0.05, 0.6},
        .help = "Of the wobble's slowest sway, in hertz. Its finest tremble is 32 times as fast.",
    });
    const double seed = params.number({
        .name = "shake.seed",
        .fallback = 0,
        .range = {0, 1e9},
        .usual = {0, 100},
        .help = "Each whole number gives another wobble.",
    });
    handheld_.tune(amplitude, hertz, static_cast<std::uint64_t>(seed));
  }

  [[nodiscard]] Tremor jolts(const Vec3& camera, const Moment& moment) const {
    constexpr Radians kHardest = to_radians(8);
    Tremor sum{};
    const std::span<const Event> recent =
        moment.room.events.between(moment.time - kImpulseSeconds, moment.time);
    for (const Event& event : recent.last(std::min(recent.size(), limits::kEventsFelt))) {
      if (event.impulse == 0) {
        continue;
      }
      const std::optional<Vec3> origin = origin_of(event, moment.room.tracks);
      const double far = origin ? glm::distance(*origin, camera) / range_ : 0;
      sum += jolt_after(moment.time - event.time) * (gain_ * event.impulse / (1 + (far * far)));
    }
    return limit_length(sum, kHardest);
  }

  Handheld handheld_;
  double gain_ = 0;
  Metres range_ = 0;
};

}  // namespace

std::unique_ptr<Stage> make_shake_stage() {
  return std::make_unique<ShakeStage>();
}

}  // namespace camrig
