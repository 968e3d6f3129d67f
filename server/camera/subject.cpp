#include "camera/subject.h"

#include <utility>

#include "camera/group.h"

namespace camrig {
namespace {

Vec3 pivot_of(const Sighting& seen, const Vec3& offset) {
  const bool on_axis = offset.x == 0 && offset.z == 0;
  return seen.position + (on_axis ? offset : yaw_rotation(seen.heading) * offset);
}

}  // namespace

std::optional<Subject> Future::at(Seconds ahead, Track::Cursor& cursor) const {
  if (group != nullptr) {
    return group->foresee(ahead);
  }
  const Seconds then = backwards ? time - ahead : time + ahead;
  std::optional<Sighting> seen = track->at(then, cursor);
  if (!seen || seen->segment != segment || seen->evidence != Evidence::Measured) {
    return std::nullopt;
  }
  // A track stands still from its last sample to a teleport. That is no reason to brake.
  if (backwards) {
    seen->velocity = -seen->velocity;
  } else if (seen->velocity == Vec3(0)) {
    Track::Cursor further = cursor;
    const std::optional<Sighting> soon = track->at(then + Track::kCoastSeconds, further);
    if (soon && soon->segment != segment) {
      return std::nullopt;
    }
  }
  return Subject{
      .pivot = pivot_of(*seen, offset), .target = *seen, .has_target = true, .offset = offset};
}

const std::optional<Subject>& Future::shared_at(Seconds ahead, Track::Cursor& cursor) const {
  // A group's members last only until it is next read, by anyone.
  if (std::exchange(shared_ahead, ahead) != ahead || group != nullptr) {
    shared = at(ahead, cursor);
    if (track != nullptr && footprint != nullptr) {
      track->expect_from(cursor, *footprint);
    }
  }
  return shared;
}

std::optional<Future> SubjectReader::future(Seconds step, Seconds reach) const {
  if (!last_) {
    return std::nullopt;
  }
  return Future{track_, last_->time,     step,    reach,     last_->seen.segment,
                pivot_, last_->rewrites, nullptr, backwards_};
}

void SubjectReader::find_track(const Tracks& tracks) {
  if (generation_ != tracks.generation()) {
    generation_ = tracks.generation();
    track_ = tracks.find(target_);
  }
}

Seconds SubjectReader::suggested_delay(const Tracks& tracks) {
  find_track(tracks);
  return track_ != nullptr ? track_->suggested_delay() : AutoDelay::kInitial;
}

void SubjectReader::aim_at(std::string_view target, const Vec3& pivot) {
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

void SubjectReader::keep(Archive& archive) {
  archive.keep(target_, pivot_, last_, backwards_, correcting_);
  if (correcting_) {
    archive.keep(errors_->position, errors_->heading, errors_->rotation);
  }
  archive.require(!last_ || !target_.empty());
}

void SubjectReader::prefetch_track() const {
  if (track_ != nullptr) {
    prefetch(track_, sizeof(Track));
  }
}

void SubjectReader::prefetch_samples(const Tracks& tracks) const {
  if (track_ != nullptr && generation_ == tracks.generation()) {
    track_->prefetch_from(cursor_);
  }
}

std::optional<Subject> SubjectReader::read(const Tracks& tracks, Seconds time, Seconds dt) {
  if (target_.empty()) {
    return Subject{.pivot = pivot_};
  }
  find_track(tracks);
  const std::optional<Sighting> seen = track_ != nullptr ? track_->at(time, cursor_) : std::nullopt;
  if (!seen) {
    restart();
    return std::nullopt;
  }

  Subject subject{.target = *seen, .name = target_, .has_target = true, .offset = pivot_};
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
  if (backwards_) {
    subject.target.velocity = -subject.target.velocity;
  }

  subject.pivot = pivot_of(subject.target, pivot_);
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
    *errors_ = {};
  }
  errors_->position.shift(shown.position - truth->position);
  errors_->heading.shift(nearest_turn(shown.heading - truth->heading, 0));
  if (truth->orientation) {
    const Quat was = from_rotation_vector(errors_->rotation.value()) * shown.facing();
    const Vec3 error = to_rotation_vector(was * glm::conjugate(*truth->orientation));
    errors_->rotation.shift(error - errors_->rotation.value());
  }
}

void SubjectReader::add_correction(Sighting& seen, Seconds dt) {
  constexpr Smoothing kCorrection{.lag = 0.1};
  const SmoothingStep step = kCorrection.over(dt);
  seen.position += errors_->position.fade(step);
  seen.heading += errors_->heading.fade(step);
  const Vec3 rotation = errors_->rotation.fade(step);
  if (seen.orientation) {
    seen.orientation = from_rotation_vector(rotation) * *seen.orientation;
  }
  correcting_ =
      !(errors_->position.is_zero() && errors_->heading.is_zero() && errors_->rotation.is_zero());
}

}  // namespace camrig
