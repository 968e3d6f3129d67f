#include "camera/settings.h"

#include "camera/stages/avoid/avoid_settings.h"

namespace camrig {

CameraSettings read_camera(ParamReader& params, const RigType& type, Rig& rig, Stages& stages) {
  CameraSettings settings;
  settings.casting = std::make_shared<const Casting>(read_casting(params, type));
  rig.configure(params);

  settings.delay = params.optional_number({
      .name = "delay",
      .unit = Unit::Time,
      .fallback = 0.1,
      .range = {0, limits::kDelaySeconds},
      .usual = {0, 2},
      .help = "How far behind the room the camera reads its target. It must cover the feed's "
              "interval and jitter; auto finds that. Input is never delayed.",
      .choices = {"auto"},
  });
  settings.foresight = params.number({
      .name = "foresight",
      .unit = Unit::Time,
      .fallback = 0,
      .range = {0, limits::kForesightSeconds},
      .usual = {0, 2},
      .help = "How far the camera sees ahead, so that it moves with its subject and not after it. "
              "Poses come this much later.",
  });
  settings.enabled = params.flag({
      .name = "enabled",
      .fallback = true,
      .help = "While false the pose holds. On resuming it eases back.",
  });
  settings.lens.fov_degrees = params.degrees({
      .name = "lens.fov",
      .unit = Unit::Angle,
      .fallback = Lens().fov_degrees,
      .range = {kNarrowestFov, kWidestFov},
      .usual = {10, 120},
      .help = "Vertical field of view.",
  });
  settings.lens.aspect = params.number({
      .name = "lens.aspect",
      .fallback = Lens().aspect,
      .range = {0.1, 10},
      .usual = {0.5, 2.5},
      .help = "The picture's width over its height.",
  });
  read_body(params, type, settings.lens);
  stages.configure(params, type);
  settings.transition = read_transition(params);
  return settings;
}

}  // namespace camrig
