#include "replay/explain/subject_course.h"

#include <cmath>
#include <utility>

#include "math/rotation.h"

namespace camrig {
namespace {

// About as long as a rig takes to answer one.
constexpr Seconds kSwerveMemory = 0.3;

double severity_of(const Swerve& swerve) {
  constexpr Metres kUsualArm = 5;
  return swerve.speed + (kUsualArm * swerve.turn_rate);
}

}  // namespace

void SubjectCourse::observe(const Subject& subject, Seconds dt, bool afresh) {
  seen_ = afresh || dt == 0 ? 0 : seen_;
  foretold_.reset();
  swerve_ = {};
  if (seen_ >= 2) {
    foretell(subject, dt);
  }
  sharpest_.ago += std::abs(dt);
  if (afresh || sharpest_.ago > kSwerveMemory || severity_of(swerve_) > severity_of(sharpest_)) {
    sharpest_ = swerve_;
  }

  ++seen_;
  std::swap(last_, before_);
  last_.pivot = subject.pivot;
  last_.target = subject.target;
  last_.dt = dt;
  last_.members.clear();
  if (subject.group != nullptr) {
    last_.members = subject.group->members;
  }
}

void SubjectCourse::foretell(const Subject& subject, Seconds dt) {
  const double steps = dt / last_.dt;
  const auto onward = [steps](const auto& before, const auto& last) {
    return last + ((last - before) * steps);
  };
  Subject& steady = foretold_.emplace(subject);
  Sighting& target = steady.target;
  steady.pivot = onward(before_.pivot, last_.pivot);
  target.position = onward(before_.target.position, last_.target.position);
  target.velocity = last_.target.velocity;
  target.heading =
      onward(nearest_turn(before_.target.heading, last_.target.heading), last_.target.heading);
  if (target.orientation) {
    const Quat last = last_.target.facing();
    const Vec3 turn = to_rotation_vector(last * glm::conjugate(before_.target.facing()));
    target.orientation = from_rotation_vector(turn * steps) * last;
  }
  if (subject.group != nullptr && subject.group->members.size() == last_.members.size() &&
      last_.members.size() == before_.members.size()) {
    group_ = *subject.group;
    for (std::size_t at = 0; at < group_.members.size(); ++at) {
      group_.members[at].point = onward(before_.members[at].point, last_.members[at].point);
    }
    steady.group = &group_;
  }
  swerve_ = {glm::distance(subject.pivot, steady.pivot) / std::abs(dt),
             std::abs(nearest_turn(subject.target.heading - target.heading, 0) / dt)};
}

}  // namespace camrig
