#include "room/checks.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "math/bounds.h"

namespace camrig {
namespace {

bool is_weight(double weight) {
  return weight >= 0 && weight <= limits::kWeight;
}

Result<> check_stamp(std::optional<Seconds> time, std::string_view field = "time") {
  if (time && !within(*time, limits::kClockSeconds)) {
    return invalid_field(field, "must be in seconds, finite, and within {:g} of zero, not {:g}",
                         limits::kClockSeconds, *time);
  }
  return {};
}

// `what` is such as "target".
Result<> check_position(const Vec3& position, std::string_view what, std::string_view name) {
  if (!within(position, limits::kCoordinateMetres)) {
    return invalid_field("position", "of {} {} must be finite, and within {:g} m of the origin",
                         what, quote(name), limits::kCoordinateMetres);
  }
  return {};
}

Result<> check_orientation(const Quat& orientation, std::string_view what, std::string_view name) {
  // Any sane scale is normalised. The bounds only catch what cannot have been meant.
  constexpr double kShortest = 1e-3;
  constexpr double kLongest = 1e3;
  const double length = glm::length(orientation);
  if (!within(length, kLongest) || length < kShortest) {
    return invalid_field("orientation", "of {} {} must be a unit quaternion; its length is {:g}",
                         what, quote(name), length);
  }
  return {};
}

// Each shape takes its own measures and no others, so that a slip is not passed over.
Result<> check_measures(const Obstacle& obstacle) {
  using enum Obstacle::Shape;
  const Vec3& size = obstacle.size;
  struct Measure {
    std::string_view field;
    Vec3 lengths;
    bool is_taken;
  };
  for (const auto& [field, lengths, is_taken] :
       {Measure{"size", size, obstacle.shape == Box},
        Measure{"radius", Vec3(obstacle.radius), obstacle.shape != Box},
        Measure{"height", Vec3(obstacle.height), obstacle.shape == Capsule}}) {
    if (!is_taken && lengths != Vec3(0)) {
      return invalid_field(field,
                           "is not for the shape of obstacle {}: a box has a size, a sphere a "
                           "radius, and a capsule a radius and a height",
                           quote(obstacle.name));
    }
    if (is_taken && (!within(lengths, limits::kCoordinateMetres) ||
                     std::min({lengths.x, lengths.y, lengths.z}) <= 0)) {
      return invalid_field(field, "of obstacle {} must be given, above 0, and at most {:g} m",
                           quote(obstacle.name), limits::kCoordinateMetres);
    }
  }
  if (obstacle.shape == Capsule && obstacle.height < 2 * obstacle.radius) {
    return invalid_field("height",
                         "of obstacle {} includes its caps, so must be at least twice its radius",
                         quote(obstacle.name));
  }
  return {};
}

}  // namespace

Result<> check_values(const TargetUpdate& update) {
  CAMRIG_TRY(check_name("name", update.name));
  CAMRIG_TRY(check_position(update.position, "target", update.name));
  if (update.interest && !is_weight(*update.interest)) {
    return invalid_field("interest", "of target {} must be from 0 to {:g}, not {:g}",
                         quote(update.name), limits::kWeight, *update.interest);
  }
  return update.orientation ? check_orientation(*update.orientation, "target", update.name)
                            : Result<>();
}

Result<> check_values(const FeedTargets& feed) {
  CAMRIG_TRY(check_stamp(feed.time));
  for (const TargetUpdate& update : feed.updates) {
    CAMRIG_TRY(check_values(update));
  }
  return {};
}

Result<> check_values(const AddEvent& add) {
  const Event& event = add.event;
  CAMRIG_TRY(check_stamp(add.time));
  CAMRIG_TRY(check_name("kind", event.kind));
  CAMRIG_TRY(event.subject.empty() ? Result<>() : check_name("subject", event.subject));
  CAMRIG_TRY(event.other.empty() ? Result<>() : check_name("other", event.other));
  for (const auto& [field, weight] :
       {std::pair{"priority", event.priority}, std::pair{"impulse", event.impulse}}) {
    if (!is_weight(weight)) {
      return invalid_field(field, "must be from 0 to {:g}, not {:g}", limits::kWeight, weight);
    }
  }
  if (event.position && !within(*event.position, limits::kCoordinateMetres)) {
    return invalid_field("position", "must be finite, and within {:g} m of the origin",
                         limits::kCoordinateMetres);
  }
  return {};
}

Result<> check_values(const SetObstacle& set) {
  const Obstacle& obstacle = set.obstacle;
  CAMRIG_TRY(check_stamp(set.time));
  CAMRIG_TRY(check_name("name", obstacle.name));
  CAMRIG_TRY(obstacle.target.empty() ? Result<>() : check_name("target", obstacle.target));
  if (obstacle.shape == Obstacle::Shape::Unknown) {
    return invalid_field("shape", "of obstacle {} must be BOX, SPHERE or CAPSULE",
                         quote(obstacle.name));
  }
  CAMRIG_TRY(check_position(obstacle.position, "obstacle", obstacle.name));
  CAMRIG_TRY(check_orientation(obstacle.orientation, "obstacle", obstacle.name));
  return check_measures(obstacle);
}

Result<> check_values(const SetPlayhead& set) {
  const std::array places{set.time.has_value(), set.source_time.has_value(), set.back.has_value(),
                          set.live};
  if (std::ranges::count(places, true) > 1) {
    return invalid("a playhead goes to only one of time, source_time, back and live");
  }
  if (set.live && (set.speed || set.duration)) {
    return invalid_field("live", "ends the replay, so it takes no speed or duration");
  }
  CAMRIG_TRY(check_stamp(set.time));
  CAMRIG_TRY(check_stamp(set.source_time, "source_time"));
  if (set.back && !(*set.back >= 0 && within(*set.back, limits::kClockSeconds))) {
    return invalid_field("back", "must be 0 or more seconds, and finite, not {:g}", *set.back);
  }
  if (set.speed && !within(*set.speed, limits::kReplaySpeed)) {
    return invalid_field("speed", "must be from {:g} to {:g}, not {:g}", -limits::kReplaySpeed,
                         limits::kReplaySpeed, *set.speed);
  }
  if (set.duration && !(*set.duration > 0 && within(*set.duration, limits::kClockSeconds))) {
    return invalid_field("duration", "must be above 0 seconds, and finite, not {:g}",
                         *set.duration);
  }
  return {};
}

Result<> check_values(const ApplyInput& input) {
  if (input.camera.empty() == input.target.empty()) {
    return invalid_field("camera", "or target, but not both, must say what the input is for");
  }
  const InputState& state = input.state;
  if (state.sequence == 0) {
    return invalid_field("sequence", "must count from 1");
  }
  constexpr double kMost = limits::kInputTotal;
  for (const auto& [field, sane] :
       {std::pair{"look", within(state.look_degrees, kMost)},
        std::pair{"roll", within(state.roll_degrees, kMost)},
        std::pair{"zoom", within(state.zoom, kMost)}, std::pair{"pan", within(state.pan, kMost)}}) {
    if (!sane) {
      return invalid_field(field, "must be finite, and within {:g} of zero", kMost);
    }
  }
  if (!within(state.move, 1)) {
    return invalid_field("move", "must have each axis from -1 to 1");
  }
  return {};
}

Failure refuse_fed_interest() {
  return invalid_field(
      "interest",
      "is a parameter only of a target with a mover. A fed target's interest comes with its "
      "samples (the `interest` column of a track table), or is a weight in a director's `targets`, "
      "as in targets=[{{target=\"NAME\", weight=3}}]");
}

}  // namespace camrig
