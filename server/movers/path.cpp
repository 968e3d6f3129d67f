#include <algorithm>
#include <cmath>
#include <vector>

#include "math/route.h"
#include "movers/mover.h"

namespace camrig {
namespace {

enum class PathCurve : std::uint8_t { Straight, Spline };
enum class PathEnd : std::uint8_t { Stop, Loop, Return };

// Travels a route at constant speed. From anywhere off it, it first walks straight there, so a new
// route never makes it jump. A destination is a route of one point.
class Path final : public Mover {
 public:
  void configure(ParamReader& params) override {
    const std::optional<Vec3> destination = params.optional_vector({
        .name = "destination",
        .unit = Unit::Length,
        .range = kAnyPosition,
        .usual = {-50, 50},
        .help = "Goes straight here and stops.",
        .excludes = "points",
    });
    std::vector<Vec3> points = params.points({
        .name = "points",
        .unit = Unit::Length,
        .range = kAnyPosition,
        .usual = {-50, 50},
        .help = "Goes through these in turn. A new target starts at the first.",
        .excludes = "destination",
    });
    const auto curve = params.choice<PathCurve>({
        .name = "curve",
        .help = "Between the points: straight lines, or a centripetal spline.",
        .choices = {"straight", "spline"},
    });
    const auto end = params.choice<PathEnd>({
        .name = "end",
        .help = "At the last point: stops, goes on to the first, or goes back the way it came.",
        .choices = {"stop", "loop", "return"},
    });
    speed_ = read_walking_speed(params);
    turning_ = read_turn_smoothing(params);

    starts_on_route_ = !points.empty();
    if (destination) {
      points = {*destination};
    }
    const bool new_points = params.sets("points") || params.sets("destination");
    const Route::Shape shape{.curved = curve == PathCurve::Spline, .closed = end == PathEnd::Loop};
    // A teleport, as for a respawn, is the end of an errand.
    if (points.empty() || (destination && !new_points && params.sets("position"))) {
      route_.reset();
    } else if (new_points || shape != shape_ || end != end_) {
      reroute(Route(points, shape), new_points);
    }
    shape_ = shape;
    end_ = end;
  }

  Body step(const Body& body, const Stride& stride) override {
    Body from = body;
    if (stride.unplaced && route_ && starts_on_route_) {
      constexpr Metres kFirstStep = 1e-3;
      from.position = route_->at(0);
      from.yaw = yaw_of(route_->at(kFirstStep) - from.position).value_or(from.yaw);
    }
    if (stride.restart) {
      on_route_ = false;
      wanted_yaw_ = from.yaw;
      yaw_.reset(from.yaw);
    }
    const Vec3 position = route_ ? travel(*route_, from.position, stride) : from.position;
    constexpr Metres kStill = 1e-6;
    if (glm::distance(position, from.position) > kStill) {
      wanted_yaw_ = yaw_of(position - from.position).value_or(wanted_yaw_);
    }
    return {position, yaw_.settle_at(wanted_yaw_, turning_.over(stride.dt))};
  }

  void keep(Archive& archive) override {
    bool has_route = route_.has_value();
    archive.keep(has_route, on_route_, travelled_, wanted_yaw_, yaw_);
    if (!has_route) {
      route_.reset();
    }
  }

 private:
  // The same points in another shape are joined as far along as the target had come.
  void reroute(Route route, bool from_start) {
    const bool under_way = !from_start && route_ && route_->length() > 0;
    travelled_ = under_way ? along(*route_) / route_->length() * route.length() : 0;
    route_ = std::move(route);
    on_route_ = false;
  }

  // `travelled_` runs on to twice the length on the way back.
  [[nodiscard]] Metres along(const Route& route) const {
    return std::min(travelled_, (2 * route.length()) - travelled_);
  }

  Vec3 travel(const Route& route, const Vec3& from, const Stride& stride) {
    // While it is hindered, its place on the route goes on ahead and draws it round the hindrance.
    constexpr Metres kLongestLead = 4;
    Metres distance = speed_ * stride.dt;
    on_route_ = on_route_ && !stride.hindered;
    if (!on_route_) {
      Vec3 to_route = route.at(along(route)) - from;
      to_route.y = stride.grounded ? 0 : to_route.y;
      const Metres gap = glm::length(to_route);
      if (gap > distance) {
        advance(route, stride.hindered && gap < kLongestLead ? distance : 0);
        return from + (to_route * (distance / gap));
      }
      distance -= gap;
      on_route_ = true;
    }
    advance(route, distance);
    return route.at(along(route));
  }

  void advance(const Route& route, Metres distance) {
    travelled_ += distance;
    if (end_ == PathEnd::Stop || route.length() == 0) {
      travelled_ = std::min(travelled_, route.length());
    } else {
      travelled_ = std::fmod(travelled_, route.length() * (end_ == PathEnd::Return ? 2 : 1));
    }
  }

  double speed_ = 0;
  Smoothing turning_;
  Route::Shape shape_;
  PathEnd end_ = PathEnd::Stop;
  bool starts_on_route_ = false;
  std::optional<Route> route_;

  bool on_route_ = false;
  Metres travelled_ = 0;
  Radians wanted_yaw_ = 0;
  AngleSmoother yaw_;
};

}  // namespace

MoverType path_mover() {
  return {
      .kind = {.name = "path",
               .summary = "Goes to a point, or along a list of them, at constant speed."},
      .make = make_mover<Path>,
  };
}

}  // namespace camrig
