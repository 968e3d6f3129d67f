// What a camera's next step will read. A large room does not fit the cache.
#include "camera/camera.h"

namespace camrig {

void Camera::prefetch_self() const {
  constexpr std::size_t kSeldomRead = sizeof(Transition) - (2 * sizeof(Shot)) - sizeof(double) +
                                      sizeof(name_) + sizeof(params_) + sizeof(sources_) +
                                      sizeof(changes_) + sizeof(serial_);
  prefetch(this, sizeof(Camera) - kSeldomRead);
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
