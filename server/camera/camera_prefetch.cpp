// What a camera's next step will read. A large room does not fit the cache.
#include "camera/camera.h"

namespace camrig {

void Camera::prefetch_self() const {
  // Of the transition, only its flags and the two shots that follow them are read.
  const void* const first = this;
  const void* const transition = &transition_;
  const std::size_t before = static_cast<const char*>(transition) - static_cast<const char*>(first);
  prefetch(first, before + alignof(Shot) + (2 * sizeof(Shot)));
}

void Camera::prefetch_parts() const {
  constexpr std::size_t kTypicalRigBytes = 400;
  prefetch(rig_.get(), kTypicalRigBytes);
  subject_.prefetch_track();
  if (footprint_) {
    prefetch(footprint_.get(), sizeof(Footprint));
  }
}

void Camera::prefetch_samples(const Tracks& tracks) const {
  subject_.prefetch_samples(tracks);
  if (footprint_) {
    footprint_->prefetch_all();
  }
}

}  // namespace camrig
