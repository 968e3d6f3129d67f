#include "camera/camera.h"

#include <utility>

#include "camera/catalogue.h"

namespace camrig {
namespace {

bool is_steering(const Controls& controls) {
  return controls.yaw != 0 || controls.pitch != 0 || controls.roll != 0 || controls.zoom != 0;
}

// The action that a step covers, either way. Too little to divide by is none.
Seconds action_in(const Playhead::Step& step) {
  constexpr Seconds kShortest = 1e-7;
  return std::abs(step.dt) < kShortest ? 0 : std::abs(step.dt);
}

}  // namespace

Result<CameraSetup> check_setup(const RigType& type, Tuning tuning) {
  const std::unique_ptr<Rig> scratch = type.make();
  ParamReader reader(tuning.values, nullptr);
  Stages stages;
  read_camera(reader, type, *scratch, stages);
  CAMRIG_TRY(reader.verdict());
  return CameraSetup{&type, std::move(tuning), std::string(scratch->watched_camera()),
                     scratch->sources()};
}

Camera::Camera(std::string name, CameraSetup setup, std::uint32_t last_cut, std::uint64_t serial)
    : cuts_(last_cut), name_(std::move(name)), serial_(serial) {
  change(std::move(setup), true);
}

void Camera::change(CameraSetup setup, bool cut) {
  const bool new_rig = setup.type != type_;
  if (new_rig || setup.watched_camera != watched_camera()) {
    watched_.reset();
    if (!setup.watched_camera.empty()) {
      watched_.emplace();
    }
  }
  if (new_rig) {
    type_ = setup.type;
    rig_ = Boxed<Rig>(type_->make());
    new_rig_ = pose_.has_value();
  }
  params_ = std::move(setup.tuning.values);
  ParamReader reader(params_, new_rig && !pose_ ? nullptr : &setup.tuning.named);
  settings_ = read_camera(reader, *type_, *rig_, stages_);
  delay_ = settings_.delay.value_or(delay_);
  if (settings_.foresight > 0 && !footprint_) {
    footprint_.emplace();
  }

  const bool new_subject = subject_.recast(settings_.casting);
  expect(new_rig || new_subject ? Pending::NewStart : Pending::NewSettings);
  cut_ = cut_ || cut || settings_.transition.style == TransitionStyle::Cut;
  sources_ = std::move(setup.sources);

  if (!std::exchange(stepped_, false)) {
    setup.tuning.named.merge(changes_.named);
    cut = cut || changes_.cut;
  }
  changes_ = {changes_.count + 1, std::move(setup.tuning.named), cut};
}

void Camera::step(const Surroundings& room) {
  delay_ = settings_.delay ? *settings_.delay : subject_.suggested_delay(room.tracks);
  Playhead::Step playhead = playhead_.advance(room.present.time, room.present.dt, lag(), cut_);
  playhead.off_pace = room.present.dt != room.dt;
  if (replay_) {
    playhead = replay_->advance(playhead, room);
    if (!playhead.replay) {
      replay_.reset();
    }
  }
  // While the playhead is still falling back, the camera must not see past `now - delay`.
  Seconds reach = playhead.lag < lag() ? playhead.lag - delay_ : settings_.foresight;
  if (playhead.dt < 0 || (playhead.dt == 0 && subject_.is_backwards())) {
    // What lies beyond the history is dropped at no set time.
    reach = std::min(reach, std::max(room.history, lag() + reach) - playhead.lag);
  }
  run(room, playhead, std::max(reach, 0.0), nullptr);
}

void Camera::step_as_copy(const Camera& original, const Moment& director, bool with_input) {
  if (changes_.count != original.changes_.count) {
    change({original.type_,
            {original.params_, original.changes_.named},
            std::string(original.watched_camera()),
            original.sources_},
           original.changes_.cut);
    changes_.count = original.changes_.count;
  }
  const Seconds dt =
      director.off_pace || director.dt > 0 ? director.playhead->dt : director.room.dt;
  const Playhead::Step playhead{.time = director.time,
                                .previous = director.time - dt,
                                .dt = dt,
                                .jumped = director.restart,
                                .off_pace = director.off_pace,
                                .replay = director.playhead->replay};
  run(director.room, playhead, std::min(settings_.foresight, director.reach),
      with_input ? &original.seat_.controls() : &Seat::kUntouched);
}

void Camera::run(const Surroundings& room, const Playhead::Step& playhead, Seconds reach,
                 const Controls* given) {
  if (room.witness != nullptr) [[unlikely]] {
    room.witness->begin(*this, room);
  }
  perform(room, playhead, reach, given);
  if (room.witness != nullptr) [[unlikely]] {
    room.witness->end(*this, room);
  }
}

void Camera::perform(const Surroundings& room, const Playhead::Step& playhead, Seconds reach,
                     const Controls* given) {
  subject_point_.reset();
  stepped_ = true;
  const bool was_steering = std::exchange(steering_, false);
  seat_.rest();
  take_up(room, playhead);
  if (!settings_.enabled && pose_) {
    seat_.take(room.now);  // Dropped.
    seat_.rest();
    expect(Pending::NewStart);
    hold(PoseStatus::Holding, room, playhead);
    return;
  }

  const std::optional<Shot> before = view_before(room, playhead, reach);
  const std::optional<Subject> subject =
      subject_.read(room.tracks, playhead.time, action_in(playhead), reach);
  if (!subject) {
    start_afresh();
    hold(PoseStatus::TargetLost, room, playhead);
    return;
  }

  // Input that came while there was nothing to film has waited for this, so none is lost.
  const Controls& controls = given != nullptr ? *given : seat_.take(room.now);
  steering_ = is_steering(controls);
  const bool restart =
      (std::exchange(pending_, Pending::Nothing) == Pending::NewStart && !before) ||
      subject->jumped;
  Shot wanted = film({.room = room,
                      .subject = *subject,
                      .lens = settings_.lens,
                      .time = playhead.time,
                      .reach = reach,
                      .controls = controls,
                      .dt = pose_ ? following_dt(room, playhead, reach) : 0,
                      .input_dt = pose_ ? room.dt : 0,
                      .restart = restart},
                     playhead);
  bool cut = std::exchange(cut_, false) || restart || wanted.cut;
  const Subject* shown = &*subject;
  TransitionSettings transition = settings_.transition;
  const Programme* programme = type_->directs ? rig_->programme() : nullptr;
  if (programme != nullptr) {
    if (programme->direction == nullptr) {
      start_afresh();
      hold(PoseStatus::TargetLost, room, playhead);
      return;
    }
    cut = cut || programme->cut;
    shown = &programme->subject;
    if (programme->blend > 0) {
      transition = {TransitionStyle::Blend, programme->blend};
    }
  }
  if (before && !cut) {
    transition_.begin(*before, wanted, room.dt, was_steering || steering_);
  }
  wanted.cut = cut;
  const Pose* replay = programme != nullptr ? programme->replay : nullptr;
  const Solids solids =
      room.scenery.at(room.tracks, replay != nullptr ? replay->time : playhead.time, shown->name);
  publish(show(wanted, transition, room, solids), *shown, room.dt);
  if (room.witness != nullptr) [[unlikely]] {
    room.witness->blended(transition_.shown(), cut);
  }
  stamp(room, playhead, shown->target.source_time);
  if (replay != nullptr && pose_) {
    pose_->show_time_of(*replay);
  }
}

// Notes what has changed round the camera since the last step.
void Camera::take_up(const Surroundings& room, const Playhead::Step& playhead) {
  if (playhead.jumped || room.present.jumped) {
    start_afresh();
    subject_.restart();
    settling_ = 0;
  }
  if (playhead.dt != 0 && (playhead.dt < 0) != subject_.is_backwards()) {
    subject_.run_backwards(playhead.dt < 0);
  }
  // Avoidance starts or stops, which is hidden as a change of settings is.
  if (std::exchange(had_scenery_, !room.scenery.empty()) == room.scenery.empty()) {
    expect(Pending::NewSettings);
  }
  if (watched_) {
    const Camera* watched = room.cameras.find(watched_camera());
    watched_->observe(watched != nullptr && watched->pose_ ? &*watched->pose_ : nullptr, playhead,
                      room.now);
  }
}

// A freeze stops the camera where it trails. To go round its subject it must first close that gap,
// so from the first turn its smoothing is eased back into motion. Foresight leaves no gap.
Seconds Camera::following_dt(const Surroundings& room, const Playhead::Step& playhead,
                             Seconds reach) {
  if (playhead.dt != 0 || reach > 0 || type_->directs) {
    settling_ = 0;
    return action_in(playhead);
  }
  constexpr Seconds kEaseIn = 0.5;
  if (settling_ > 0 || type_->circles || steering_) {
    settling_ = std::min(settling_ + (room.dt / kEaseIn), 1.0);
  }
  return settling_ * room.dt;
}

std::string_view Camera::subject_name() const {
  const Programme* programme = rig_->programme();
  return programme != nullptr && programme->direction ? programme->direction->subject
                                                      : subject_.target();
}

Shot Camera::shot() const {
  Shot shot = transition_.shown();
  shot.cut = false;
  if (pose_) {
    shot.position = pose_->position;
    shot.orientation = pose_->orientation;
  }
  return shot;
}

// Where the changed rig would have stood at the last tick, if it carries on from there.
std::optional<Shot> Camera::view_before(const Surroundings& room, const Playhead::Step& playhead,
                                        Seconds reach) {
  if (pending_ == Pending::Nothing || (pending_ == Pending::NewStart && cut_)) {
    return std::nullopt;
  }
  const std::optional<Subject> subject = subject_.read(room.tracks, playhead.previous, 0, reach);
  if (!subject || subject->jumped) {
    start_afresh();
    return std::nullopt;
  }
  return film({.room = room,
               .subject = *subject,
               .lens = settings_.lens,
               .time = playhead.previous,
               .reach = reach,
               .restart = pending_ == Pending::NewStart},
              playhead);
}

Shot Camera::film(Moment moment, const Playhead::Step& playhead) {
  moment.playhead = &playhead;
  moment.off_pace = playhead.off_pace;
  moment.backwards = subject_.is_backwards();
  std::optional<Future> future =
      moment.reach > 0 ? subject_.future(moment.future_step(), moment.reach) : std::nullopt;
  if (future && footprint_) {
    footprint_->clear();
    future->footprint = footprint_.get();
  }
  moment.future = future ? &*future : nullptr;
  const std::optional<Sighting> watched = watched_ ? watched_->at(moment.time) : std::nullopt;
  moment.watched = watched ? &*watched : nullptr;
  moment.new_rig = std::exchange(new_rig_, false);
  moment.shown = pose_ ? &transition_.shown() : nullptr;
  Witness* const witness = moment.room.witness;
  if (witness != nullptr) [[unlikely]] {
    witness->before_rig(*rig_, moment);
  }
  Shot shot = rig_->step(moment);
  if (shot.fov_degrees == 0) {
    shot.fov_degrees = settings_.lens.fov_degrees;
  }
  if (witness != nullptr) [[unlikely]] {
    witness->after(Contributor::Rig, shot);
  }
  correct(shot, moment);
  return shot;
}

void Camera::correct(Shot& shot, const Moment& moment) {
  if (!type_->directs) {
    stages_.apply(shot, moment);
    return;
  }
  const Programme& programme = *rig_->programme();
  if (programme.direction != nullptr && programme.own) {
    Moment own = moment.of(programme.subject, programme.future);
    own.restart = moment.restart || programme.cut;
    stages_.apply(shot, own);
  }
}

Shot Camera::show(const Shot& wanted, const TransitionSettings& transition,
                  const Surroundings& room, const Solids& solids) {
  if (last_check_.is_due(room.scenery, settings_.lens)) {
    return last_check_.show(solids, settings_.lens, pose_ ? pose_->position : wanted.position,
                            wanted, transition_, transition, room.dt);
  }
  return wanted.cut ? transition_.cut_to(wanted) : transition_.apply(wanted, transition, room.dt);
}

void Camera::publish(const Shot& view, const Subject& subject, Seconds dt) {
  Pose& pose = pose_ ? *pose_ : pose_.emplace();
  const Quat orientation = same_sign(view.orientation, pose.orientation);
  if (view.cut) {
    pose.cut = ++cuts_;
    pose.velocity = pose.angular_velocity = Vec3(0);
  } else {
    pose.velocity = (view.position - pose.position) * (1 / dt);
    pose.angular_velocity =
        to_rotation_vector(orientation * glm::conjugate(pose.orientation)) * (1 / dt);
  }
  pose.position = view.position;
  pose.orientation = orientation;
  pose.fov_degrees = view.fov_degrees;
  if (subject.has_target) {
    subject_point_ = subject.pivot;
  }

  const bool starved =
      subject.target.evidence == Evidence::Stale || (watched_ && !watched_->at(pose.time));
  pose.status = starved ? PoseStatus::Holding : PoseStatus::Tracking;
  pose.direction = nullptr;
  if (type_->directs) {
    pose.status = rig_->programme()->status;
    pose.direction = rig_->programme()->direction;
  }
  if (type_->poses_bone) {
    pose.local_orientation = same_sign(glm::conjugate(subject.target.facing()) * orientation,
                                       pose.local_orientation.value_or(kUnrotated));
  } else {
    pose.local_orientation.reset();
  }
}

void Camera::hold(PoseStatus status, const Surroundings& room, const Playhead::Step& playhead) {
  if (pose_) {
    pose_->status = status;
    pose_->velocity = pose_->angular_velocity = Vec3(0);
    if (last_check_.is_due(room.scenery, settings_.lens)) {
      const Solids solids = room.scenery.at(room.tracks, playhead.time, subject_name());
      pose_->position = last_check_.hold(solids, settings_.lens, shot());
    }
    transition_.cut_to(shot());
  }
  stamp(room, playhead, std::nullopt);
}

void Camera::stamp(const Surroundings& room, const Playhead::Step& playhead,
                   std::optional<Seconds> source_time) {
  if (!pose_) {
    return;
  }
  pose_->time = playhead.time;
  pose_->rate = playhead.dt / room.dt;
  pose_->replay = playhead.replay;
  pose_->source_time = source_time;
  if (!source_time && room.shared_clock_lead) {
    pose_->source_time = playhead.time + *room.shared_clock_lead;
  }
  pose_->driver = seat_.client();
  pose_->input_sequence = seat_.sequence();
}

}  // namespace camrig
