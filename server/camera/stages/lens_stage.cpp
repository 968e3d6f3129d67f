#include <algorithm>
#include <numbers>

#include "camera/parts/follower.h"
#include "camera/stages/framing.h"

namespace camrig {
namespace {

// The logarithm of the picture's half height, in which every doubling is an equal step.
using Zoom = double;

Zoom zoom_of(Degrees fov) {
  return exact::log(half_height(fov));
}

// Zooms to hold the subject at one size on the picture.
class LensStage final : public Cloneable<Stage, LensStage> {
 public:
  Need configure(ParamReader& params, const RigType& type) override {
    if (!frames_subject(type) || type.zooms) {
      return Need::Never;
    }
    stands_still_ = type.stands_still;
    read_size(params, type.framing);
    read_range(params);
    read_pace(params);
    return size_ > 0 ? Need::Always : Need::Never;
  }

  void apply(Shot& shot, const Moment& moment) override {
    if (moment.restart) {
      zoom_.start_from(std::clamp(exact_zoom(moment.subject, shot.position), narrowest_, widest_));
    }
    // Like slack in a gear: the goal stays put until the size is off by the tolerance.
    const auto goal_of = [&](const Subject& subject, Zoom held) {
      const Zoom wanted = exact_zoom(subject, shot.position);
      return std::clamp(std::clamp(held, wanted - slack_, wanted + slack_), narrowest_, widest_);
    };
    const Easing easing(moment, lag_, stands_still_);
    const Zoom zoom = zoom_.follow(easing.moment, easing.step, goal_of, max_rate_);
    shot.fov_degrees = std::clamp(fov_of(exact::exp(zoom)), min_fov_, max_fov_);
  }

  void keep(Archive& archive) override { archive.keep(zoom_); }

 private:
  [[nodiscard]] Zoom exact_zoom(const Subject& subject, const Vec3& camera) const {
    constexpr Metres kClosest = 1e-6;
    const Metres distance = std::max(glm::distance(subject.pivot, camera), kClosest);
    return exact::log(height_ / (2 * size_ * distance));
  }

  void read_size(ParamReader& params, const FramingDefaults& defaults) {
    size_ = params.number({
        .name = "lens.subject_size",
        .fallback = defaults.subject_size,
        .range = {0, 10},
        .usual = {0, 1},
        .help = "Zooms so that the subject fills this share of the picture's height. At 0, or if "
                "only lens.fov is set, the lens does not zoom.",
    });
    // Anything smaller is a speck, and could overflow.
    constexpr double kSmallest = 1e-6;
    if (size_ < kSmallest || (params.has("lens.fov") && !params.has("lens.subject_size"))) {
      size_ = 0;
    }
    height_ = params.number({
        .name = "lens.subject_height",
        .unit = Unit::Length,
        .fallback = 1.8,
        .range = {0.001, kFar},
        .usual = {0.2, 5},
        .help = "How tall the subject is, for lens.subject_size.",
    });
    slack_ = exact::log(1 + params.number({
                                .name = "lens.tolerance",
                                .fallback = 0.15,
                                .range = {0, 10},
                                .usual = {0, 0.5},
                                .help = "The share by which the subject's size may drift before "
                                        "the lens zooms. It stops pumping.",
                            }));
  }

  void read_range(ParamReader& params) {
    min_fov_ = params.degrees({
        .name = "lens.min_fov",
        .unit = Unit::Angle,
        .fallback = 2,
        .range = {kNarrowestFov, kWidestFov},
        .usual = {1, 30},
        .help = "The narrowest vertical field of view that lens.subject_size zooms to.",
    });
    max_fov_ = params.degrees({
        .name = "lens.max_fov",
        .unit = Unit::Angle,
        .fallback = Lens().fov_degrees,
        .range = {kNarrowestFov, kWidestFov},
        .usual = {30, 120},
        .help = "The widest vertical field of view that lens.subject_size zooms to.",
    });
    params.require(min_fov_ <= max_fov_, "lens.min_fov", "must not be above lens.max_fov");
    narrowest_ = zoom_of(min_fov_);
    widest_ = std::max(zoom_of(max_fov_), narrowest_);
  }

  void read_pace(ParamReader& params) {
    lag_ = params.number({
        .name = "lens.smoothing",
        .unit = Unit::Time,
        .fallback = 1,
        .range = {0, 60},
        .usual = {0, 3},
        .help = "As smoothing, for that zoom.",
    });
    max_rate_ = std::numbers::ln2 * params.number({
                                        .name = "lens.max_rate",
                                        .fallback = 1,
                                        .range = {0.001, 1000},
                                        .usual = {0.2, 4},
                                        .help = "The fastest zoom, in doublings a second.",
                                    });
  }

  bool stands_still_ = false;
  double size_ = 0;
  Metres height_ = 0;
  Zoom slack_ = 0;
  Degrees min_fov_ = 0;
  Degrees max_fov_ = 0;
  Zoom narrowest_ = 0;
  Zoom widest_ = 0;
  Seconds lag_ = 0;
  double max_rate_ = 0;
  Follower<Zoom> zoom_;
};

}  // namespace

std::unique_ptr<Stage> make_lens_stage() {
  return std::make_unique<LensStage>();
}

}  // namespace camrig
