#include "camera/director/own_shot.h"

#include <algorithm>
#include <array>
#include <utility>

#include "camera/director/forecast.h"
#include "math/ramp.h"

namespace camrig::director {

Vec3 Shadow::follow(const Moment& moment, Seconds lag) {
  const SmoothingStep step = step_of({.lag = lag}, moment);
  const Subject& subject = moment.subject;
  trailing_.follow(moment, step, kPivotOf);
  if (moment.restart && moment.future == nullptr) {
    trailing_.smoother().reset_trailing(subject.pivot, subject.target.velocity, step.lag);
  }
  // What foresight has not taken out of the lag is made up slowly, as an operator catches up.
  const Vec3& trailing = trailing_.smoother().value();
  const SmoothingStep slowly = Smoothing{.lag = 1.5 * lag}.over(moment.dt, moment.restart);
  return trailing +
         (lag_made_up_.follow(subject.pivot - trailing, slowly) * (1 - step.foresight_share));
}

Figure::Figure(std::string_view name, const Vec3& centre) : gone_(name.empty()), centre_(centre) {
  reader_.aim_at(std::string(name), {});
}

void Figure::step(const Moment& moment, Seconds lag, Metres height, const Vec3& leash) {
  if (!gone_) {
    reader_.aim_at(name(), kUp * (height / 2));
    reader_.run_backwards(moment.backwards);
    const std::optional<Subject> seen = reader_.read(moment.room.tracks, moment.time, moment.dt);
    gone_ = !seen || seen->jumped;
    if (seen && !gone_) {
      last_seen_ = *seen;
    }
  }
  if (gone_) {
    coast(moment.dt);
    return;
  }
  const std::optional<Future> ahead = future(moment);
  const Moment own = moment.of(last_seen_, ahead);
  const Vec3 anchor = tight_.follow(own, std::min(lag, 0.1));
  const Vec3 stray = loose_.follow(own, lag) - anchor;
  const double strain = std::max(glm::length(stray / leash), 0.5);
  const Vec3 centre = anchor + (stray * (cushioned(strain, 0.5, 1) / strain));
  if (moment.restart) {
    velocity_ = last_seen_.target.velocity;
  } else if (moment.dt > 0) {
    velocity_ = (centre - centre_) / moment.dt;
  }
  centre_ = centre;
}

void Figure::coast(Seconds dt) {
  constexpr Seconds kStopping = 0.25;
  constexpr double kStill = 1e-9;
  const double left = exact::exp(-dt / kStopping);
  centre_ += velocity_ * (kStopping * (1 - left));
  velocity_ *= glm::length(velocity_) > kStill ? left : 0;
}

Subject Figure::subject() const {
  Subject subject = gone_ ? Subject{.pivot = centre_, .target = {.position = centre_}} : last_seen_;
  subject.name = name();
  subject.has_target = true;
  return subject;
}

std::optional<Future> Figure::future(const Moment& moment) const {
  if (gone_ || moment.reach <= 0) {
    return std::nullopt;
  }
  return reader_.future(moment.off_pace || moment.dt > 0 ? moment.future_step() : moment.room.dt,
                        moment.reach);
}

Shot OwnShot::step(const Moment& moment, Seconds lag, Metres height) {
  Moment own = moment;
  own.restart = !std::exchange(started_, true);
  own.dt = own.restart ? 0 : moment.dt;

  constexpr double kLeash = 0.27;  // Of the picture at the nearest member.
  const Vec3 leash =
      Vec3{moment.lens.aspect, 1, moment.lens.aspect} * (kLeash * height / setup_.size);
  std::array<Vec3, kMostMembers> centres{};
  for (std::size_t at = 0; at < members_.size(); ++at) {
    members_[at].step(own, lag, height, leash);
    centres.at(at) = members_[at].centre();
  }
  const Figure& first = members_.front();
  const Blocking blocking{
      std::span(centres).first(members_.size()),
      first.is_gone() ? Vec3(0) : ground_direction(first.subject().target.heading), height};

  const double drift_before = drift_.value();
  drift_.follow(drift_of(setup_, axis_of(setup_, blocking), yaw_),
                Smoothing{.lag = 0.4}.over(own.dt, own.restart));
  yaw_ += (drift_before + drift_.value()) * own.dt / 2;
  if (!first.is_gone()) {
    lean_.follow(lean_of(setup_, blocking, yaw_), Smoothing{.lag = 1.5}.over(own.dt, own.restart));
  } else {
    lean_.settle_at(lean_.goal(), Smoothing{.lag = 1.5}.over(own.dt));
  }

  const View view = compose(setup_, blocking, yaw_, lean_.value(), moment.lens);
  return {.position = view.position,
          .orientation = yaw_pitch_roll(yaw_, setup_.pitch),
          .focus_distance = glm::dot(first.centre() - view.position, view.forward),
          .fov_degrees = std::max(fov_of(view.half_size.y), kNarrowestFov)};
}

const Figure& OwnShot::principal() const {
  const auto present = std::ranges::find(members_, false, &Figure::is_gone);
  return present != members_.end() ? *present : members_.front();
}

Subject OwnShot::subject() const {
  Subject subject = members_.front().subject();
  subject.target.source_time = principal().subject().target.source_time;
  return subject;
}

bool OwnShot::is_hidden_from(const Vec3& camera, const Moment& moment) const {
  const Surroundings& room = moment.room;
  return std::ranges::all_of(members_, [&](const Figure& member) {
    return room.scenery.at(room.tracks, moment.time, member.name())
        .blocked(camera, member.centre());
  });
}

PoseStatus OwnShot::status() const {
  const Figure& member = principal();
  if (member.is_gone()) {
    return member.name().empty() ? PoseStatus::Tracking : PoseStatus::TargetLost;
  }
  return member.subject().target.evidence == Evidence::Stale ? PoseStatus::Holding
                                                             : PoseStatus::Tracking;
}

void OwnShot::keep(Archive& archive) {
  archive.keep(setup_.framing, setup_.offset, setup_.pitch, setup_.zoom, setup_.size, yaw_,
               members_, started_, drift_, lean_);
  const std::size_t fewest =
      setup_.framing == Framing::OverShoulder || setup_.framing == Framing::TwoShot ? 2 : 1;
  archive.require(setup_.framing <= Framing::Wide && members_.size() >= fewest &&
                  members_.size() <= kMostMembers);
}

}  // namespace camrig::director
