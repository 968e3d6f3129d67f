/**
 * The parameters that the viewer knows by name, each under a rig that has it. `Camera` reads no
 * other name, and a test checks these against the server's catalogue.
 */
export const KNOWN_PARAMETERS = {
  follow: ["target", "pivot", "enabled", "foresight", "lens.aspect"],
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
  fly: ["keep_level"],
  head: ["bone_forward", "bone_up"],
} as const;

export type KnownParameter = (typeof KNOWN_PARAMETERS)[keyof typeof KNOWN_PARAMETERS][number];
