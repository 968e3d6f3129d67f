#include "camera/director/preview.h"

#include <algorithm>

namespace camrig::director {
namespace {

// The members' places at one beat.
class Marks {
 public:
  Marks(const Troupe& members, const Forecast& forecast, std::size_t beat)
      : count_(members.ids().size()),
        facing_(forecast[members.ids()[0]].at[beat].facing),
        height_(forecast.style().subject_height) {
    std::ranges::transform(members.ids(), centres_.begin(),
                           [&](ActorId id) { return forecast[id].at[beat].centre; });
  }

  [[nodiscard]] Blocking blocking() const {
    return {std::span(centres_).first(count_), facing_, height_};
  }

 private:
  std::array<Vec3, kMostMembers> centres_{};
  std::size_t count_;
  Vec3 facing_;
  Metres height_;
};

void foresee_own_shot(Option& option, const Forecast& forecast) {
  Radians yaw = option.yaw;
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    const Marks marks(option.members, forecast, beat);
    const Blocking blocking = marks.blocking();
    option.views[beat] = compose(option.setup, blocking, yaw, lean_of(option.setup, blocking, yaw),
                                 forecast.moment().lens);
    yaw += drift_of(option.setup, axis_of(option.setup, blocking), yaw) * kBeat;
  }
}

// A source is not run ahead. It is taken to keep its subject where it has it now.
void foresee_source(Option& option, const Forecast& forecast) {
  const Camera& camera = *option.source->copy;
  const Shot shot = camera.shot();
  const View now = View::of(shot, forecast.moment().lens.aspect);
  const std::span<const ActorId> subject = option.members.ids();
  for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
    View& view = option.views[beat] = now;
    if (subject.empty()) {
      view.position += option.source->pose().velocity * expected_run(seconds_of(beat));
      continue;
    }
    const Vec3& from = forecast[subject[0]].at[0].centre;
    const Vec3& to = forecast[subject[0]].at[beat].centre;
    if (!camera.type().placed || camera.type().rides_target) {
      view.position += to - from;
    } else if (from != now.position && to != now.position) {
      const Quat turn = rotation_between(glm::normalize(from - now.position),
                                         glm::normalize(to - now.position), now.up);
      view = {now.position, turn * now.right, turn * now.up, turn * now.forward, now.half_size};
    }
  }
}

}  // namespace

Option option_of(const Source& source, Forecast& forecast) {
  Option option{.source = &source, .appeal = source.weight};
  if (const std::optional<ActorId> subject = forecast.add(source.copy->subject_name())) {
    option.members.add(*subject);
  }
  foresee_source(option, forecast);
  return option;
}

Option option_of(const OwnShot& on_air, Forecast& forecast) {
  Option option{.setup = on_air.setup(), .yaw = on_air.yaw()};
  for (const Figure& member : on_air.members()) {
    const std::optional<ActorId> id = member.is_gone() ? std::nullopt : forecast.add(member.name());
    option.members.add(id ? *id : forecast.add_place(member.centre()));
  }
  foresee_own_shot(option, forecast);
  return option;
}

void stage(Option& option, const Setup& setup, const Forecast& forecast) {
  // Over a second, since a player's head flicks about.
  Vec3 axis{};
  for (std::size_t beat = 0; beat < forecast.beat_at(1); ++beat) {
    axis += axis_of(setup, Marks(option.members, forecast, beat).blocking());
  }
  double speed = 0;
  for (const ActorId id : option.members.ids()) {
    for (std::size_t beat = 0; beat < forecast.beats(); ++beat) {
      speed = std::max(speed, glm::length(forecast[id].at[beat].velocity));
    }
  }
  option.setup = with_room_for(speed / forecast.style().subject_height, setup);
  option.yaw = yaw_of(axis).value_or(0) + setup.offset;
  foresee_own_shot(option, forecast);
}

}  // namespace camrig::director
