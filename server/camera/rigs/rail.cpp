#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "camera/parts/aim.h"
#include "camera/parts/rail_line.h"
#include "camera/parts/trail.h"
#include "camera/rigs/rigs.h"

namespace camrig {
namespace {

enum class RailCurve : std::uint8_t { Spline, Straight };
enum class RailEnd : std::uint8_t { Stop, Loop, Return };

// A dolly on a track. It is the distance along the rail that is smoothed, so it never cuts a
// corner.
class Rail final : public Cloneable<Rig, Rail> {
 public:
  void configure(ParamReader& params) override {
    read_line(params);
    read_ride(params);
    ahead_ = params.number({
        .name = "ahead",
        .unit = Unit::Length,
        .fallback = 0,
        .range = kAnyOffset,
        .usual = {-10, 10},
        .help = "Beside the target: how far along the rail it keeps from the nearest place.",
    });
    look_at_target_ = params.flag({
        .name = "look_at_target",
        .fallback = true,
        .help = "Turns to keep the subject in the middle. If false, it faces along the rail.",
    });
    trail_.configure(params);
  }

  Shot step(const Moment& moment) override {
    const Metres along = speed_ ? ride(*speed_, moment) : keep_beside(moment);
    relaid_ = false;
    position_ = line_->at(along);

    // A chord, and not the tangent, so that the view eases round a corner.
    constexpr Metres kHalfChord = 1;
    const Vec3 to_subject = trail_.aim_point(moment) - position_;
    const Vec3 view = look_at_target_
                          ? to_subject
                          : line_->at(along + kHalfChord) - line_->at(along - kHalfChord);
    orientation_ = aim(orientation_, view, kUp, moment);
    return {.position = position_,
            .orientation = orientation_,
            .focus_distance = look_at_target_ ? glm::length(to_subject) : 0,
            .mount = look_at_target_ ? kUnrotated : orientation_};
  }

  void keep(Archive& archive) override {
    archive.keep(trail_, relaid_, travelled_, along_, position_, orientation_);
  }

 private:
  Metres ride(double speed, const Moment& moment) {
    // A delayed playhead starts before the room does.
    travelled_ +=
        speed * (moment.off_pace ? moment.own_dt() : std::clamp(moment.time, 0.0, moment.dt));
    Metres goal = 0;
    if (end_ == RailEnd::Return && line_->length() > 0) {
      travelled_ = std::remainder(travelled_, 2 * line_->length());
      goal = std::abs(travelled_);
    } else {
      goal = travelled_ = line_->bounded(travelled_);
    }
    // The subject's future has no bearing on it, and nor has the pace of the action.
    Moment own = moment;
    own.future = nullptr;
    own.dt = moment.own_dt();
    own.backwards = false;
    const auto goal_of = [goal](const Subject& /*subject*/, Metres /*near*/) { return goal; };
    return along_.follow(own, trail_.over(own), goal_of, trail_.max_speed());
  }

  Metres keep_beside(const Moment& moment) {
    if (moment.restart || relaid_) {
      along_.start_from(where_to_start(moment));
    }
    const auto goal_of = [&](const Subject& subject, Metres near) {
      return line_->bounded(line_->nearest_from(near - ahead_, subject.pivot) + ahead_);
    };
    // The nearest place leaps when the subject cuts a corner. Even a rigid dolly has to travel.
    constexpr double kBrisk = 20;
    const double fastest = std::max(kBrisk + (4 * glm::length(moment.subject.target.velocity)),
                                    std::abs(along_.smoother().velocity()));
    const SmoothingStep& step = trail_.over(moment);
    const double braking = moment.future != nullptr ? speed_to_stop(step.lag) : kUnlimited;
    travelled_ =
        along_.follow(moment, step, goal_of, std::min({fastest, braking, trail_.max_speed()}));
    return travelled_;
  }

  // A path that is smoothed with foresight overshoots a little, and would hit the end of the rail.
  [[nodiscard]] double speed_to_stop(Seconds lag) {
    const Smoother<Metres>& dolly = along_.smoother();
    if (line_->closed() || lag == 0 || dolly.velocity() == 0) {
      return kUnlimited;
    }
    const Metres left = dolly.velocity() > 0 ? line_->length() - dolly.value() : dolly.value();
    return 3 * std::max(left, 0.0) / lag;
  }

  // An edit that leaves the rail under the camera does not send it to another stretch.
  [[nodiscard]] Metres where_to_start(const Moment& moment) const {
    constexpr Metres kStillOnIt = 2;
    if (!moment.restart) {
      const Metres same = line_->nearest(position_);
      if (glm::distance(line_->at(same), position_) < kStillOnIt) {
        return same;
      }
    }
    return line_->nearest(moment.subject.pivot) + ahead_;
  }

  void read_line(ParamReader& params) {
    const std::vector<Vec3> points = params.points({
        .name = "points",
        .unit = Unit::Length,
        .range = kAnyPosition,
        .usual = {-50, 50},
        .help = "The rail goes through these in turn.",
        .required = true,
    });
    const auto curve = params.choice<RailCurve>({
        .name = "curve",
        .help = "Between the points: a centripetal spline, or straight lines.",
        .choices = {"spline", "straight"},
    });
    end_ = params.choice<RailEnd>({
        .name = "end",
        .help = "At the last point: stops, goes on to the first, or with speed goes back the way "
                "it came.",
        .choices = {"stop", "loop", "return"},
    });
    const bool closed = end_ == RailEnd::Loop;
    params.require(!closed || points.size() > 2, "end",
                   "can be loop only with three points or more");
    const bool changed =
        params.sets("points") || params.sets("curve") || (line_ && line_->closed() != closed);
    if (!points.empty() && (changed || !line_)) {
      // The laps so far mean nothing on a rail of another length.
      if (line_ && line_->closed()) {
        travelled_ -= line_->length() * std::floor(travelled_ / line_->length());
      }
      line_ = std::make_shared<const RailLine>(
          points, Route::Shape{.curved = curve == RailCurve::Spline, .closed = closed});
      relaid_ = true;
    }
  }

  void read_ride(ParamReader& params) {
    speed_ = params.optional_number({
        .name = "speed",
        .unit = Unit::Speed,
        .range = kAnyOffset,
        .usual = {-10, 10},
        .help = "Rides the rail at this speed, backwards if it is negative. If not set, it keeps "
                "beside the target.",
    });
    const Metres along = params.number({
        .name = "along",
        .unit = Unit::Length,
        .fallback = 0,
        .range = {0, limits::kCoordinateMetres},
        .usual = {0, 50},
        .help = "With speed: how far along the rail the ride starts. Setting it starts the ride "
                "afresh.",
    });
    if (params.sets("along")) {
      travelled_ = along;
    } else if (end_ == RailEnd::Stop) {
      travelled_ = std::abs(travelled_);
    }
  }

  std::shared_ptr<const RailLine> line_;
  std::optional<double> speed_;
  RailEnd end_ = RailEnd::Stop;
  Metres ahead_ = 0;
  bool look_at_target_ = true;
  Trail trail_;

  bool relaid_ = false;   // Since the last step.
  Metres travelled_ = 0;  // Of a ride. On the way back it is negative.
  Follower<Metres> along_;
  Vec3 position_{};
  Quat orientation_ = kUnrotated;
};

}  // namespace

RigType rail_rig() {
  return {
      .kind = {.name = "rail", .summary = "Rides a spline, beside the target or at a set speed."},
      .make = make_rig<Rail>,
      .needs_target = false,
      .placed = true,
  };
}

}  // namespace camrig
