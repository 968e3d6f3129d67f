import { Color } from "three";

/** Softer than CSS's own, which are harsh under light. */
const TEAM_COLOURS = new Map([
  ["red", "#f4483f"],
  ["blue", "#2f7bff"],
  ["green", "#5fd348"],
  ["yellow", "#ffd83d"],
  ["orange", "#ff8c2e"],
  ["purple", "#a362f7"],
  ["black", "#30343c"],
]);

const PALETTE = [
  "#ffc24b",
  "#5cc8ff",
  "#ff7eb0",
  "#8be574",
  "#b79bff",
  "#ff9362",
  "#4fe3d0",
  "#e9e96a",
  "#8aa8ff",
  "#f29bf5",
] as const;

/** For other teams. None is green like the ground, or could be taken for red or blue. */
const OTHER_TEAMS = ["#ffc933", "#ff8c2e", "#c77dff", "#ff7eb0", "#4fe3e8", "#f2efe6"];

/** The colour of the camera at this place in the room's list. */
export function paletteColour(index: number): string {
  return PALETTE[index % PALETTE.length] ?? PALETTE[0];
}

/** Names that differ only from their first digit on are one team, and share a colour. */
export function targetColour(name: string): Color {
  const team = name.toLowerCase().replace(/[\s_.-]*\d.*$/, "");
  if (TEAM_COLOURS.has(team) || Object.hasOwn(Color.NAMES, team)) {
    return new Color(TEAM_COLOURS.get(team) ?? team);
  }
  const hash = [...team].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 0);
  return new Color(OTHER_TEAMS[hash % OTHER_TEAMS.length]);
}
