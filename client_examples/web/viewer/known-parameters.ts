/**
 * The parameters that the viewer knows by name, each under a rig that has it. `Camera` reads no
 * other name, and a test checks these against the server's catalogue.
 */
export const KNOWN_PARAMETERS = {
  follow: ["target", "targets", "pivot", "enabled", "delay", "foresight", "lens.aspect"],
  first_person: [
    "eye",
    "min_yaw",
    "min_pitch",
    "max_pitch",
    "sensitivity",
    "invert_y",
    "look_smoothing",
  ],
  orbit: ["elevation", "min_elevation", "max_elevation", "min_azimuth"],
  fly: ["keep_level", "position", "yaw", "pitch", "lens.fov"],
  tripod: [
    "aim.x",
    "aim.y",
    "aim.dead_width",
    "aim.dead_height",
    "aim.limit_width",
    "aim.limit_height",
  ],
  keyframes: ["keys", "fire"],
  rail: ["points"],
  director: ["sources", "take", "take_blend"],
  head: ["bone_forward", "bone_up"],
} as const;

/** The same for the fields of lists. */
export const KNOWN_FIELDS = {
  keys: ["time", "position", "yaw", "pitch", "roll", "fov"],
  sources: ["camera"],
  targets: ["target", "weight"],
} as const;

export type KnownParameter = (typeof KNOWN_PARAMETERS)[keyof typeof KNOWN_PARAMETERS][number];
