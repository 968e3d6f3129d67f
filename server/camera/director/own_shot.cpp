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

void Shadow::reset() {
  trailing_.reset();
  lag_made_up_ = {};
}

void Figure::start_at(const Mark& mark) {
  reader_.aim_at(mark.name, {});
  reader_.restart();
  reader_.run_backwards(false);
  last_seen_ = {};
  gone_ = mark.name.empty();
  loose_.reset();
  tight_.reset();
  centre_ = mark.centre;
  velocity_ = {};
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

void OwnShot::start(const Staging& staging) {
  setup_ = staging.setup;
  yaw_ = staging.yaw;
  members_ = staging.members;
  for (std::size_t at = 0; at < members_; ++at) {
    figures_.at(at).start_at(staging.marks.at(at));
  }
  started_ = false;
  drift_ = {};
  lean_ = {};
}

Shot OwnShot::step(const Moment& moment, Seconds lag, Metres height) {
  Moment own = moment;
  own.restart = !std::exchange(started_, true);
  own.dt = own.restart ? 0 : moment.dt;

  constexpr double kLeash = 0.27;  // Of the picture at the nearest member.
  const Vec3 leash =
      Vec3{moment.lens.aspect, 1, moment.lens.aspect} * (kLeash * height / setup_.size);
  std::array<Vec3, kMostMembers> centres{};
  for (std::size_t at = 0; at < members_; ++at) {
    figures_.at(at).step(own, lag, height, leash);
    centres.at(at) = figures_.at(at).centre();
  }
  const Figure& first = figures_.front();
  const Blocking blocking{
      std::span(centres).first(members_),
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
  const auto present = std::ranges::find(members(), false, &Figure::is_gone);
  return present != members().end() ? *present : figures_.front();
}

Subject OwnShot::subject() const {
  Subject subject = figures_.front().subject();
  subject.target.source_time = principal().subject().target.source_time;
  return subject;
}

bool OwnShot::is_hidden_from(const Vec3& camera, const Moment& moment) const {
  const Surroundings& room = moment.room;
  return std::ranges::all_of(members(), [&](const Figure& member) {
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
  const std::size_t members = archive.keep_count(members_);
  archive.require(members <= kMostMembers);
  members_ = archive.is_sound() ? members : 0;
  if (!is_running()) {
    return;
  }
  archive.keep(setup_.framing, setup_.offset, setup_.pitch, setup_.zoom, setup_.size, yaw_,
               started_, drift_, lean_);
  for (Figure& member : std::span(figures_).first(members_)) {
    archive.keep(member);
  }
  const std::size_t fewest =
      setup_.framing == Framing::OverShoulder || setup_.framing == Framing::TwoShot ? 2 : 1;
  archive.require(setup_.framing <= Framing::Wide && members_ >= fewest);
}

}  // namespace camrig::director
