import { find, make, rebuild } from "../dom";
import type { Abilities } from "./abilities";

/** Says, over the picture, which controls work for this camera on this kind of device. */
export function showHint({ look, zoom, pan, roll, move }: Abilities, orbits: boolean): void {
  const touch = matchMedia("(pointer: coarse)").matches;
  const flies = move !== undefined && "camera" in move;
  const walker = move && "target" in move ? move.target : undefined;
  const all: [works: boolean, control: string, effect: string][] = [
    [look, "Drag", "look"],
    [orbits, "Drag", "orbit"],
    [zoom, touch ? "Pinch" : "Wheel", "zoom"],
    [pan, touch ? "Two fingers" : "Right-drag", "pan"],
    [move !== undefined, touch ? "Stick" : "WASD", walker ? `move ${walker}` : "fly"],
    [flies && !touch, "Q E", "down, up"],
    [roll && !touch, "Z C", "roll"],
  ];
  const hints = all.filter(([works]) => works);
  const element = find("#hint");
  rebuild(element, hints, () =>
    hints.map(([, control, effect]) => make("span", {}, make("b", {}, control), ` ${effect}`)),
  );
}
