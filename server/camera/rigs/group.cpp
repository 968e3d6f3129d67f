#include <algorithm>
#include <utility>

#include "camera/parts/arm.h"
#include "camera/parts/group_fit.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

// A distance and a lens's half height. Their product is the picture's half height at the subject.
using Coverage = Vec2;

// Looks at a group's centre from a fixed direction, from far enough to see them all.
class GroupRig final : public Cloneable<Rig, GroupRig> {
 public:
  void configure(ParamReader& params) override {
    read_view(params);
    read_distances(params);
    read_lenses(params);
    read_slack(params);
    constexpr Seconds kCraneLag = 0.6;
    trail_.configure(params, kCraneLag);
  }

  Shot step(const Moment& moment) override {
    const Lenses lenses = lenses_for(moment.lens);
    const Vec3 middle = trail_.follow_subject(moment);
    const SmoothingStep& step = trail_.over(moment);
    if (moment.restart) {
      coverage_.start_from({});
    }
    const Vec3 trailing = trailing_by(moment, step.lag);
    const auto goal_of = [&](const Subject& subject, const Coverage& held) {
      const Metres needed = size_needed(
          fit_of(subject, subject.pivot - trailing, &Member::presence, moment.lens), lenses);
      return split(slackened(held.x * held.y, needed, time_up_to(subject, moment)), lenses);
    };
    const Coverage coverage = coverage_.follow(moment, step, goal_of);

    const Metres distance = std::clamp(coverage.x, min_distance_, max_distance_);
    const double planned = std::clamp(coverage.y, lenses.narrowest, lenses.widest);
    const double at_edge =
        fit_of(moment.subject, middle, &Member::settled, moment.lens).half_height_from(distance);
    const double opening = open_up((guarded(planned, at_edge, lenses) / planned) - 1, moment);
    const double zoom = std::min(planned * (1 + opening), lenses.widest);
    return {.position = middle + (rotation_ * Vec3{0, 0, distance}),
            .orientation = rotation_,
            .focus_distance = distance,
            .fov_degrees = fov_of(zoom),
            .mount = rotation_};
  }

  void keep(Archive& archive) override {
    archive.keep(trail_, pace_, last_pivot_, opening_, coverage_);
  }

 private:
  // As half heights.
  struct Lenses {
    double narrowest = 0;
    double usual = 0;
    double widest = 0;
  };

  // Without foresight the picture trails a group on the move, and must make room for that. The
  // trail's own lag will not do: it counts fades too, which need no room.
  Vec3 trailing_by(const Moment& moment, Seconds lag) {
    const Vec3& velocity = moment.subject.target.velocity;
    const Vec3 moved = moment.subject.pivot - std::exchange(last_pivot_, moment.subject.pivot);
    if (moment.restart) {
      // A new camera starts on its mark.
      pace_.reset(moment.shown != nullptr ? velocity : Vec3(0));
    } else if (moment.dt > 0) {
      // A lone target's own velocity is of the step to come, and not the one just made.
      pace_.settle_at(moment.subject.group != nullptr ? velocity : moved / moment.dt,
                      Smoothing{lag / 2, Curve::Exponential}.over(moment.dt));
    }
    return moment.future == nullptr ? pace_.value() * lag : Vec3(0);
  }

  [[nodiscard]] Lenses lenses_for(const Lens& lens) const {
    constexpr Degrees kWide = 90;
    const Degrees usual = std::clamp(lens.fov_degrees, min_fov_.value_or(kNarrowestFov),
                                     max_fov_.value_or(kWidestFov));
    return {half_height(min_fov_.value_or(usual)), half_height(usual),
            half_height(max_fov_.value_or(std::max(usual, kWide)))};
  }

  [[nodiscard]] GroupFit fit_of(const Subject& subject, const Vec3& middle, double Member::* share,
                                const Lens& lens) const {
    return {subject, rotation_, lens.aspect, radius_, middle, share};
  }

  // The picture's half height at the subject, for a picture that has everyone inside its margin.
  [[nodiscard]] Metres size_needed(const GroupFit& fit, const Lenses& lenses) const {
    const Metres wanted = fit.distance_for(lenses.usual * usable_);
    const Metres distance = std::clamp(wanted, min_distance_, max_distance_);
    return distance * (distance == wanted
                           ? lenses.usual
                           : std::min(fit.half_height_from(distance) / usable_, lenses.widest));
  }

  // The dolly does all that it can, and the lens the rest.
  [[nodiscard]] Coverage split(Metres size, const Lenses& lenses) const {
    const Metres distance = std::clamp(size / lenses.usual, min_distance_, max_distance_);
    return {distance, std::clamp(size / distance, lenses.narrowest, lenses.widest)};
  }

  // Widens at once, but tightens only past the tolerance, and slowly: so it does not pump.
  [[nodiscard]] Metres slackened(Metres held, Metres needed, Seconds dt) const {
    const Metres loosest = needed * (1 + tolerance_);
    return held <= loosest ? std::max(held, needed)
                           : loosest + ((held - loosest) * exact::exp(-dt / tighten_time_));
  }

  // From the subject that a follower was given before this one.
  static Seconds time_up_to(const Subject& subject, const Moment& moment) {
    if (&subject == &moment.subject || moment.future == nullptr) {
      return moment.dt;
    }
    return subject.group != nullptr && subject.group->ahead > 0 ? moment.future->step : 0;
  }

  // For a group that spreads faster than the dolly follows. Once a member is halfway across the
  // margin the lens starts to open, with no corner, to keep it from the edge.
  [[nodiscard]] double guarded(double zoom, double at_edge, const Lenses& lenses) const {
    const double cushion = zoom * (1 - usable_) / 2;
    const double excess = at_edge - zoom + cushion;
    if (excess <= 0) {
      return zoom;
    }
    return std::min(excess < 2 * cushion ? zoom + (excess * excess / (4 * cushion)) : at_edge,
                    lenses.widest);
  }

  // By a share of the picture's size. It opens briskly and closes slowly, or a ball that flew past
  // the camera would snap the lens out and back.
  double open_up(double wanted, const Moment& moment) {
    constexpr Smoothing kBrisk{.lag = 0.15};
    constexpr double kFastest = 1;
    constexpr double kClosed = 1e-9;
    const double held = moment.restart || opening_.goal() < kClosed
                            ? 0
                            : opening_.goal() * exact::exp(-moment.dt / tighten_time_);
    return std::max(
        opening_.follow(std::max(wanted, held), kBrisk.over(moment.dt, moment.restart), kFastest),
        0.0);
  }

  void read_view(ParamReader& params) {
    const Radians azimuth = params.number({
        .name = "azimuth",
        .unit = Unit::Yaw,
        .fallback = 0,
        .range = kAnyYaw,
        .usual = kHalfTurns,
        .help = "The yaw of the view, in world axes.",
    });
    const Radians elevation = params.number({
        .name = "elevation",
        .unit = Unit::Angle,
        .fallback = 30,
        .range = kAnyPitch,
        .usual = {0, 90},
        .help = "How far above the horizon the camera is, from the group's centre.",
    });
    rotation_ = Arm::rotation(azimuth, elevation);
    radius_ = params.number({
        .name = "radius",
        .unit = Unit::Length,
        .fallback = 1,
        .range = {0, kFar},
        .usual = {0, 5},
        .help = "The sphere that is kept in frame round each member that has no radius of its own.",
    });
    usable_ = 1 - (2 * params.number({
                           .name = "margin",
                           .fallback = 0.08,
                           .range = {0, 0.45},
                           .usual = {0.02, 0.3},
                           .help = "The share of the picture that is kept clear at each edge.",
                       }));
  }

  void read_distances(ParamReader& params) {
    min_distance_ = params.number({
        .name = "min_distance",
        .unit = Unit::Length,
        .fallback = 3,
        .range = {0.001, kFar},
        .usual = {1, 20},
        .help = "The nearest that it dollies. From there it zooms in, as far as lens.min_fov.",
    });
    max_distance_ = params.number({
        .name = "max_distance",
        .unit = Unit::Length,
        .fallback = 100,
        .range = {0.001, kFar},
        .usual = {5, 200},
        .help = "The furthest that it dollies. From there it zooms out, as far as lens.max_fov.",
    });
    params.require(min_distance_ <= max_distance_, "min_distance",
                   "must not be above max_distance");
  }

  void read_lenses(ParamReader& params) {
    const auto read_fov = [&](std::string_view name, Range usual, std::string_view help) {
      const std::optional<Radians> fov = params.optional_number({
          .name = name,
          .unit = Unit::Angle,
          .range = {kNarrowestFov, kWidestFov},
          .usual = usual,
          .help = help,
      });
      return fov ? std::optional(to_degrees(*fov)) : std::nullopt;
    };
    min_fov_ = read_fov("lens.min_fov", {5, 60},
                        "The narrowest vertical field of view. If not set, lens.fov.");
    max_fov_ = read_fov("lens.max_fov", {30, 120},
                        "The widest vertical field of view. If not set, 90 or a wider lens.fov.");
    const bool in_order = !min_fov_ || !max_fov_ || *min_fov_ <= *max_fov_;
    params.require(in_order, "lens.min_fov", "must not be above lens.max_fov");
  }

  void read_slack(ParamReader& params) {
    tolerance_ = params.number({
        .name = "lens.tolerance",
        .fallback = 0.15,
        .range = {0, 10},
        .usual = {0, 0.5},
        .help = "The share by which the shot may be wider than it need be before it tightens. It "
                "stops pumping.",
    });
    tighten_time_ = params.number({
        .name = "lens.tighten_time",
        .unit = Unit::Time,
        .fallback = 2,
        .range = {0.01, 600},
        .usual = {0.5, 10},
        .help = "The time in which a shot that is too wide takes up 63% of the excess.",
    });
  }

  Quat rotation_ = kUnrotated;
  Metres radius_ = 0;
  double usable_ = 1;  // The share of the picture inside the margins.
  Metres min_distance_ = 0;
  Metres max_distance_ = 0;
  std::optional<Degrees> min_fov_;
  std::optional<Degrees> max_fov_;
  double tolerance_ = 0;
  Seconds tighten_time_ = 0;
  Trail trail_;
  Smoother<Vec3> pace_;
  Vec3 last_pivot_{};
  Smoother<double> opening_;
  Follower<Coverage> coverage_;
};

}  // namespace

RigType group_rig() {
  return {
      .kind = {.name = "group",
               .summary = "Keeps several targets, or all of them, in frame: dollies, then zooms."},
      .make = make_rig<GroupRig>,
      .needs_target = false,
      .zooms = true,
      .films_everyone = true,
  };
}

}  // namespace camrig
