import type { Camera } from "../camera";
import { clearedContext, find, setText } from "../dom";
import type { FramingRecord } from "../scene/record";

const PLOT_SECONDS = 10;
/** The top of the plot, in heights of the picture. It is fixed, so that two plots compare. */
const PLOT_TOP = 0.5;

function foresightInWords(camera: Camera): string {
  const foresight = camera.number("foresight") ?? 0;
  return foresight > 0 ? `Sees ${foresight} s ahead` : "Sees only the past";
}

/** Under each of two compared pictures: how well that camera holds its subject, and how calmly. */
export function showScorecard(card: HTMLElement, camera: Camera, record: FramingRecord): void {
  const miss = record.rootMeanSquare("miss");
  const acceleration = record.rootMeanSquare("acceleration");
  setText(find("h3", card), foresightInWords(camera));
  setText(find(".miss", card), miss === undefined ? "–" : `${(100 * miss).toFixed(1)}%`);
  setText(
    find(".acceleration", card),
    acceleration === undefined ? "–" : `${acceleration.toFixed(1)} m/s²`,
  );
  plotMisses(find<HTMLCanvasElement>("canvas", card), record, camera.colour);
}

function plotMisses(canvas: HTMLCanvasElement, { moments }: FramingRecord, colour: string): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = clearedContext(canvas, width, height);
  const [first, last] = [moments[0], moments.at(-1)];
  if (!pen || !first || !last) {
    return;
  }
  const across = (time: number): number => width * (1 - (last.time - time) / PLOT_SECONDS);
  for (const { time, miss = 0 } of moments) {
    pen.lineTo(across(time), 1 + (height - 2) * Math.max(1 - miss / PLOT_TOP, 0));
  }
  pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(width, height);
  pen.lineTo(across(first.time), height);
  pen.fillStyle = `${colour}30`;
  pen.fill();
  pen.beginPath();
}
