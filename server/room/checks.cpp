#include "room/checks.h"

#include "base/text.h"
#include "math/bounds.h"

namespace camrig {
namespace {

bool is_weight(double weight) {
  return weight >= 0 && weight <= limits::kWeight;
}

Result<> check_stamp(std::optional<Seconds> time) {
  if (time && !within(*time, limits::kClockSeconds)) {
    return invalid_field("time", "must be in seconds, finite, and within {:g} of zero, not {:g}",
                         limits::kClockSeconds, *time);
  }
  return {};
}

Result<> check_update(const TargetUpdate& update) {
  CAMRIG_TRY(check_name("name", update.name));
  if (!within(update.position, limits::kCoordinateMetres)) {
    return invalid_field("position", "of target {} must be finite, and within {:g} m of the origin",
                         quote(update.name), limits::kCoordinateMetres);
  }
  if (update.interest && !is_weight(*update.interest)) {
    return invalid_field("interest", "of target {} must be from 0 to {:g}, not {:g}",
                         quote(update.name), limits::kWeight, *update.interest);
  }
  if (update.orientation) {
    // Any sane scale is normalised. The bounds only catch what cannot have been meant.
    constexpr double kShortest = 1e-3;
    constexpr double kLongest = 1e3;
    const double length = glm::length(*update.orientation);
    if (!within(length, kLongest) || length < kShortest) {
      return invalid_field("orientation",
                           "of target {} must be a unit quaternion; its length is {:g}",
                           quote(update.name), length);
    }
  }
  return {};
}

}  // namespace

Result<> check_values(const FeedTargets& feed) {
  CAMRIG_TRY(check_stamp(feed.time));
  for (const TargetUpdate& update : feed.updates) {
    CAMRIG_TRY(check_update(update));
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

}  // namespace camrig
