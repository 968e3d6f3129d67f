// A camera's part in the room's hash and checkpoints.
#include <utility>

#include "camera/camera.h"
#include "camera/catalogue.h"

namespace camrig {

void Camera::hash(StateHash& hash) const {
  if (pose_) {
    hash.add(pose_->time, pose_->position, pose_->orientation, pose_->fov_degrees, pose_->cut);
    if (pose_->replay) {
      hash.add(pose_->rate);
    }
  }
}

void Camera::keep(Archive& archive) {
  std::string rig(archive.is_loading() ? "" : type_->kind.name);
  archive.keep(name_, rig, params_);
  if (archive.is_loading()) {
    const Result<const RigType*> type = find_rig(rig);
    archive.require(type && are_canonical((*type)->kind, params_));
    if (!archive.is_sound()) {
      return;
    }
    Result<CameraSetup> setup = check_setup(**type, {params_});
    archive.require(setup.has_value());
    if (!setup) {
      return;
    }
    *this = Camera(name_, std::move(*setup), 0, 0);
  }
  archive.keep(*rig_, stages_, pending_, cut_, new_rig_, stepped_, had_scenery_, cuts_, delay_,
               playhead_, replay_, settling_, seat_, steering_, subject_, pose_, subject_point_,
               last_check_, transition_, changes_.count, changes_.named, changes_.cut, serial_);
  if (watched_) {
    archive.keep(*watched_);
  }
  archive.require(pose_ || !new_rig_);
}

}  // namespace camrig
