/** Draws the timeline's three lanes: events, shots and the ruler. */

import type { Cut, Timeline, TimelineEvent } from "../../client";
import { clearedContext } from "../dom";
import type { Span } from "../replay/transport";
import { cameraOf } from "./cuts";

/** In CSS pixels from the top. replay.css gives the canvas its height. */
export const LANES = { events: 8, shots: 17, ruler: 32 };
const SHOT_HEIGHT = 14;
const RULER_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200];
const RULER_PIXELS = 70;
const MAX_NAME_PIXELS = 120;
const COLOURS = { text: "#e8ecf2", muted: "#909bad", event: "#ffc24b", gap: "#ff8585" };

export interface Sheet {
  timeline: Timeline | undefined;
  view: Span;
  /** The time that the ruler counts from, and the name of a time that far from it. */
  origin: number;
  nameOf(seconds: number, decimals: number): string;
  colourOf(cut: Cut | undefined): string;
}

type Pen = CanvasRenderingContext2D;
type Scale = (time: number) => number;

export function paintTimeline(canvas: HTMLCanvasElement, sheet: Sheet): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = clearedContext(canvas, width, height);
  const { view, timeline } = sheet;
  if (!pen || view.end <= view.start) {
    return;
  }
  const x: Scale = (time) => ((time - view.start) / (view.end - view.start)) * width;
  pen.font = `10.5px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  paintShots(pen, sheet, x);
  for (const gap of timeline?.gaps ?? []) {
    pen.clearRect(x(gap.start), LANES.shots, x(gap.end) - x(gap.start), SHOT_HEIGHT);
    paintBar(pen, x(gap.start), Math.max(x(gap.end), x(gap.start) + 3), COLOURS.gap, [
      "not recorded",
    ]);
  }
  const inView = ({ time = 0 }: TimelineEvent): boolean => time >= view.start && time <= view.end;
  paintEvents(pen, timeline?.events.filter(inView) ?? [], x, width);
  paintRuler(pen, sheet, x, width);
}

function paintBar(pen: Pen, left: number, right: number, colour: string, names: string[]): void {
  pen.fillStyle = colour;
  pen.globalAlpha = 0.3;
  pen.fillRect(left, LANES.shots, right - left - 1, SHOT_HEIGHT);
  pen.globalAlpha = 1;
  if (left > 0) {
    pen.fillRect(left, LANES.shots, 1.5, SHOT_HEIGHT);
  }
  const fits = (text: string): boolean => pen.measureText(text).width < right - left - 8;
  const name = right - left > 20 && names.find(fits);
  if (name) {
    pen.fillStyle = COLOURS.text;
    pen.fillText(name, left + 5, LANES.shots + SHOT_HEIGHT / 2 + 0.5);
  }
}

/** The first that fits is written. A director's own framings have long names. */
function namesOf(cut: Cut | undefined): string[] {
  const direction = cut?.direction;
  return direction ? [cameraOf(direction), direction.source || direction.subject] : [];
}

/** Cuts that are too close to tell apart are drawn as one, so a long log costs little. */
function paintShots(pen: Pen, { timeline, view, colourOf }: Sheet, x: Scale): void {
  let [left, shot]: [number, Cut | undefined] = [0, undefined];
  const finish = (right: number): void => paintBar(pen, left, right, colourOf(shot), namesOf(shot));
  for (const cut of timeline?.cuts ?? []) {
    if (cut.time > view.end) {
      break;
    }
    if (x(cut.time) - left >= 3) {
      finish(x(cut.time));
      left = x(cut.time);
    }
    shot = cut;
  }
  finish(x(view.end));
}

/** Marks come before names, and of each the highest priority first, as far as there is room. */
function paintEvents(pen: Pen, events: TimelineEvent[], x: Scale, width: number): void {
  const taken = new Uint8Array(Math.ceil(width) + 1);
  const claim = (left: number, right: number): boolean => {
    const pixels = taken.subarray(Math.max(Math.round(left), 0), Math.round(right));
    return !pixels.includes(1) && pixels.fill(1).length > 0;
  };
  const ranked = events.sort((a, b) => (b.priority ?? 1) - (a.priority ?? 1));
  const top = ranked[0]?.priority ?? 1;
  const marked = ranked.filter(({ time = 0 }) => claim(x(time) - 1, x(time) + 1));
  for (const { time = 0, kind, priority = 1 } of marked) {
    const at = x(time);
    const radius = priority >= top ? 5 : 3.5;
    pen.fillStyle = priority >= top ? COLOURS.event : COLOURS.muted;
    pen.beginPath();
    pen.moveTo(at - radius, LANES.events);
    pen.lineTo(at, LANES.events - radius);
    pen.lineTo(at + radius, LANES.events);
    pen.lineTo(at, LANES.events + radius);
    pen.fill();
    const length = pen.measureText(kind).width;
    if (length <= MAX_NAME_PIXELS && at + length + 8 < width && claim(at + 2, at + length + 14)) {
      pen.fillText(kind, at + 8, LANES.events);
    }
  }
}

function paintRuler(pen: Pen, { view, origin, nameOf }: Sheet, x: Scale, width: number): void {
  const least = ((view.end - view.start) * RULER_PIXELS) / width;
  const step = RULER_STEPS.find((each) => each >= least) ?? Math.ceil(least / 3600) * 3600;
  pen.fillStyle = COLOURS.muted;
  for (let i = Math.ceil((view.start - origin) / step); origin + i * step < view.end; i++) {
    const [at, name] = [x(origin + i * step), nameOf(i * step, step < 1 ? 1 : 0)];
    pen.fillRect(at, LANES.ruler, 1, 5);
    if (at + 4 + pen.measureText(name).width < width) {
      pen.fillText(name, at + 4, LANES.ruler + 7);
    }
  }
}
