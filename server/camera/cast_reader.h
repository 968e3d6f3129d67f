#pragma once

#include <memory>

#include "camera/group.h"

namespace camrig {

// Reads a camera's subject, whether that is one target or a group. `SubjectReader` explains each
// call. A camera that has no group pays only for a null pointer.
class CastReader {
 public:
  // Returns whether the subject is now another. A group with other members is still the same one.
  bool recast(const std::shared_ptr<const Casting>& casting) {
    const bool differs =
        casting->target != single_.target() || casting->is_group() != static_cast<bool>(group_);
    single_.aim_at(casting->target, casting->pivot);
    if (casting->is_group()) {
      (group_ ? *group_ : group_.emplace()).recast(casting);
      group_->run_backwards(is_backwards());
    } else {
      group_.reset();
    }
    return differs;
  }

  void run_backwards(bool backwards) {
    single_.run_backwards(backwards);
    if (group_) {
      group_->run_backwards(backwards);
    }
  }
  [[nodiscard]] bool is_backwards() const { return single_.is_backwards(); }

  // `reach` is how far past `time` the room may be read.
  std::optional<Subject> read(const Tracks& tracks, Seconds time, Seconds dt, Seconds reach) {
    return group_ ? group_->read(tracks, time, dt, reach) : single_.read(tracks, time, dt);
  }

  [[nodiscard]] std::optional<Future> future(Seconds step, Seconds reach) const {
    return group_ ? group_->future(step, reach) : single_.future(step, reach);
  }

  [[nodiscard]] Seconds suggested_delay(const Tracks& tracks) {
    return group_ ? group_->suggested_delay(tracks) : single_.suggested_delay(tracks);
  }

  void prefetch_track() const { single_.prefetch_track(); }
  void prefetch_samples(const Tracks& tracks) const { single_.prefetch_samples(tracks); }

  void restart() {
    single_.restart();
    if (group_) {
      group_->restart();
    }
  }

  // Empty for a group.
  [[nodiscard]] const std::string& target() const { return single_.target(); }

  void keep(Archive& archive) {
    archive.keep(single_);
    if (group_) {
      archive.keep(*group_);
    }
  }

 private:
  Boxed<Group> group_;
  SubjectReader single_;
};

}  // namespace camrig
