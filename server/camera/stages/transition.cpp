#include "camera/stages/transition.h"

#include <algorithm>

namespace camrig {
namespace {

enum OffsetRow : std::uint8_t { Focus, Tilt, YawDistanceLens };

}  // namespace

TransitionSettings read_transition(ParamReader& params) {
  return {
      .style = params.choice<TransitionStyle>({
          .name = "transition.style",
          .help = "How a change of rig, target or parameter is shown. A decay starts fast and "
                  "settles; a blend eases in and ends on time.",
          .choices = {"decay", "blend", "cut"},
      }),
      .time = params.number({
          .name = "transition.time",
          .unit = Unit::Time,
          .fallback = 1,
          .range = {0.05, 60},
          .usual = {0.3, 3},
          .help = "The length of a blend, or the time in which a decay covers 98%.",
      }),
  };
}

// Yaw is kept apart from the rest of the rotation so that two level views stay level in between.
Transition::Offset Transition::between(const Shot& from, const Shot& to) {
  const Radians yaw = nearest_turn(twist_of(to.orientation) - twist_of(from.orientation), 0);
  const Quat turned = yaw_rotation(yaw) * from.orientation;
  return {
      focus_of(to) - focus_of(from),
      to_rotation_vector(glm::conjugate(turned) * to.orientation),
      Vec3{yaw, to.focus_distance - from.focus_distance, to.fov_degrees - from.fov_degrees},
  };
}

Shot Transition::moved(const Shot& view, const Offset& offset) const {
  const Vec3& rest = offset[YawDistanceLens];
  const Quat orientation =
      glm::normalize(yaw_rotation(rest.x) * view.orientation * from_rotation_vector(offset[Tilt]));
  const Metres distance = view.focus_distance + rest.y;
  const Vec3 focus = focus_of(view) + offset[Focus];
  return {in_place_ ? view.position : focus - (orientation * kForward * distance), orientation,
          distance, std::clamp(view.fov_degrees + rest.z, kNarrowestFov, kWidestFov)};
}

void Transition::begin(const Shot& before, const Shot& wanted, Seconds dt, bool steering) {
  in_place_ = shown_before_.position == shown_.position && before.position == shown_.position &&
              wanted.position == shown_.position;

  // The difference gets the velocity with which the shown view would carry on as it was going.
  const Offset now = between(before, shown_);
  Offset next = between(wanted, moved(shown_, between(shown_before_, shown_)));
  next[YawDistanceLens].x = nearest_turn(next[YawDistanceLens].x, now[YawDistanceLens].x);
  const bool tilt_wrapped = glm::distance(next[Tilt], now[Tilt]) > kPi;

  for (std::size_t row = 0; row < offset_.size(); ++row) {
    const bool unmeasured = row != Focus && (steering || tilt_wrapped);
    const Vec3 kept = active_ ? offset_[row].velocity() : Vec3(0);
    offset_[row].reset(now[row], unmeasured ? kept : (next[row] - now[row]) / dt);
  }
  elapsed_ = 0;
  active_ = true;
}

const Shot& Transition::apply(const Shot& wanted, const TransitionSettings& settings, Seconds dt) {
  shown_before_ = shown_;
  shown_ = wanted;
  if (!active_) {
    return shown_;
  }
  if (settings.style == TransitionStyle::Blend) {
    blend(settings.time - elapsed_, dt);
  } else {
    // A spring with this lag has (1 + 6) exp(-6), or 1.7%, left after `time`.
    const SmoothingStep step = Smoothing{.lag = settings.time / 3}.over(dt);
    for (Smoother<Vec3>& row : offset_) {
      row.fade(step);
    }
  }
  elapsed_ += dt;
  active_ = !std::ranges::all_of(offset_, &Smoother<Vec3>::is_zero);
  shown_ = moved(wanted, {offset_[0].value(), offset_[1].value(), offset_[2].value()});
  return shown_;
}

Vec3 Transition::position_with(const Shot& wanted, double share) const {
  return moved(wanted,
               {offset_[0].value() * share, offset_[1].value() * share, offset_[2].value() * share})
      .position;
}

// Follows the cubic that comes to rest at zero when the time is up.
void Transition::blend(Seconds remaining, Seconds dt) {
  const double u = remaining > dt ? dt / remaining : 1;
  const double left = 1 - u;
  for (Smoother<Vec3>& row : offset_) {
    const Vec3 value = row.value();
    const Vec3 velocity = row.velocity();
    row.reset(left * left * ((value * (1 + (2 * u))) + (velocity * dt)),
              left * ((value * (-6 * u * u / dt)) + (velocity * (1 - (3 * u)))));
  }
}

const Shot& Transition::cut_to(const Shot& view) {
  shown_ = view;
  shown_before_ = shown_;
  active_ = false;
  return shown_;
}

}  // namespace camrig
