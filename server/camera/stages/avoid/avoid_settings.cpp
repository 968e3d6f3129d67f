#include "camera/stages/avoid/avoid_settings.h"

namespace camrig {

void read_body(ParamReader& params, const RigType& type, Lens& lens) {
  if (type.poses_bone) {
    return;
  }
  lens.near = params.number({
      .name = "lens.near",
      .unit = Unit::Length,
      .fallback = Lens().near,
      .range = {0, 100},
      .usual = {0.01, 0.5},
      .help = "The distance of your renderer's near plane, whose corners are kept out of walls.",
  });
  const bool enabled = params.flag({
      .name = "avoid.enabled",
      .fallback = true,
      .help = "If false, the camera takes no notice of the level or of obstacles.",
  });
  const Metres clearance = params.number({
      .name = "avoid.clearance",
      .unit = Unit::Length,
      .fallback = 0.1,
      .range = {0.001, 100},
      .usual = {0.02, 0.5},
      .help = "Kept between the scenery and the camera, near plane included.",
  });
  lens.clearance = enabled ? std::optional(clearance) : std::nullopt;
}

AvoidSettings read_avoid(ParamReader& params, const RigType& type) {
  return {
      .keep_in_sight = params.flag({
          .name = "avoid.keep_in_sight",
          .fallback = !type.placed,
          .help = "Moves the camera when the scenery would hide its subject.",
      }),
      .thin = params.number({
          .name = "avoid.thin",
          .unit = Unit::Length,
          .fallback = 0.25,
          .range = {0, 10},
          .usual = {0, 1},
          .help = "Posts and rails up to this thick may pass in front of the subject.",
      }),
      .patience = params.number({
          .name = "avoid.patience",
          .unit = Unit::Time,
          .fallback = 0.6,
          .range = {0, 60},
          .usual = {0, 2},
          .help = "How long something up to a metre wide, such as a pillar, may be in the way.",
      }),
      .speed = params.number({
          .name = "avoid.speed",
          .unit = Unit::Speed,
          .fallback = 12,
          .range = {0.01, kFar},
          .usual = {4, 30},
          .help = "How fast the camera comes in. From over 12 m away it is faster, in proportion.",
      }),
      .ease_out = params.number({
          .name = "avoid.return_smoothing",
          .unit = Unit::Time,
          .fallback = 0.7,
          .range = {0, 60},
          .usual = {0.2, 3},
          .help = "The smoothing with which it goes back out.",
      }),
      .slide = params.number({
          .name = "avoid.max_slide",
          .unit = Unit::Angle,
          .fallback = 50,
          .range = {0, 90},
          .help = "How far it may go round the subject, rather than come in close.",
      }),
      .rise = params.number({
          .name = "avoid.max_rise",
          .unit = Unit::Angle,
          .fallback = 45,
          .range = {0, 90},
          .help = "How far it may rise, or dip under a ceiling, rather than come in close.",
      }),
  };
}

}  // namespace camrig
