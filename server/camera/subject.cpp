#include "camera/subject.h"

namespace camrig {

void SubjectReader::aim_at(const std::string& target, const Vec3& pivot) {
  pivot_ = pivot;
  if (target != target_) {
    target_ = target;
    generation_ = 0;
    restart();
  }
}

void SubjectReader::restart() {
  last_.reset();
  correcting_ = false;
}

std::optional<Subject> SubjectReader::read(const Tracks& tracks, Seconds time, Seconds dt) {
  if (target_.empty()) {
    return Subject{.pivot = pivot_};
  }
  if (generation_ != tracks.generation()) {
    generation_ = tracks.generation();
    track_ = tracks.find(target_);
  }
  const std::optional<Sighting> seen = track_ != nullptr ? track_->at(time, cursor_) : std::nullopt;
  if (!seen) {
    restart();
    return std::nullopt;
  }

  Subject subject{.target = *seen, .has_target = true};
  if (last_ && last_->seen.segment != seen->segment) {
    subject.jumped = true;
    restart();
  } else if (last_ && (last_->seen.evidence != Evidence::Measured ||
                       last_->rewrites != track_->rewrites())) {
    absorb_revision(*last_);
  }
  last_ = Reading{time, *seen, track_->rewrites()};
  if (correcting_) {
    add_correction(subject.target, dt);
  }

  const bool on_axis = pivot_.x == 0 && pivot_.z == 0;
  subject.pivot =
      subject.target.position + (on_axis ? pivot_ : yaw_rotation(subject.target.heading) * pivot_);
  return subject;
}

void SubjectReader::absorb_revision(const Reading& last) {
  const std::optional<Sighting> truth = track_->at(last.time);
  const Sighting& shown = last.seen;
  if (!truth || (truth->position == shown.position && truth->heading == shown.heading &&
                 truth->orientation == shown.orientation)) {
    return;
  }
  if (!std::exchange(correcting_, true)) {
    position_error_ = {};
    heading_error_ = {};
    rotation_error_ = {};
  }
  position_error_.shift(shown.position - truth->position);
  heading_error_.shift(nearest_turn(shown.heading - truth->heading, 0));
  if (truth->orientation) {
    const Quat was = from_rotation_vector(rotation_error_.value()) * shown.facing();
    const Vec3 error = to_rotation_vector(was * glm::conjugate(*truth->orientation));
    rotation_error_.shift(error - rotation_error_.value());
  }
}

void SubjectReader::add_correction(Sighting& seen, Seconds dt) {
  constexpr Smoothing kCorrection{.lag = 0.1};
  const SmoothingStep step = kCorrection.over(dt);
  seen.position += position_error_.fade(step);
  seen.heading += heading_error_.fade(step);
  const Vec3 rotation = rotation_error_.fade(step);
  if (seen.orientation) {
    seen.orientation = from_rotation_vector(rotation) * *seen.orientation;
  }
  correcting_ =
      !(position_error_.is_zero() && heading_error_.is_zero() && rotation_error_.is_zero());
}

}  // namespace camrig
