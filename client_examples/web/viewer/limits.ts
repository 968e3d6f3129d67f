/** What the viewer shows of a large room. docs/viewer.md lists these. */

/** Cameras in the list, and names in a picker. */
export const MAX_LISTED = 500;
/** Cameras that the overview follows. */
export const MAX_OVERVIEW_CAMERAS = 64;
/** Targets drawn: those nearest to the camera. */
export const MAX_FIGURES = 256;
/** Names shown at once in one view. */
export const MAX_LABELS = 48;
/** Obstacles drawn: the first by name. */
export const MAX_OBSTACLES = 1024;
/** A director's shots in the list of cuts. */
export const MAX_CUTS = 100;
