import { clearedContext, find, setText } from "../dom";

const SPAN_SECONDS = 10;
const HEADROOM = 1.15;

/** The last few seconds of one measurement, scaled from 0 to its peak. */
export class Plot {
  readonly #canvas: HTMLCanvasElement;
  readonly #readout: HTMLElement;
  readonly #peak: HTMLElement;
  readonly #format: (value: number) => string;
  readonly #leastPeak: number;
  #points: { time: number; value: number }[] = [];

  /** `leastPeak` keeps noise about zero from filling the plot. */
  constructor(figure: HTMLElement, leastPeak: number, format: (value: number) => string) {
    this.#canvas = find("canvas", figure);
    this.#readout = find("span", figure);
    this.#peak = find("small", figure);
    this.#leastPeak = leastPeak;
    this.#format = format;
  }

  add(time: number, value: number): void {
    this.#points.push({ time, value });
    while (time - (this.#points[0]?.time ?? time) > SPAN_SECONDS) {
      this.#points.shift();
    }
  }

  clear(): void {
    this.#points = [];
  }

  draw(): void {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const pen = clearedContext(this.#canvas, width, height);
    const [first, last] = [this.#points[0], this.#points.at(-1)];
    setText(this.#readout, last ? this.#format(last.value) : "–");
    const peak = Math.max(0, ...this.#points.map(({ value }) => value));
    setText(this.#peak, last ? `peak ${this.#format(peak)}` : "");
    if (!pen || !first || !last) {
      return;
    }
    const top = Math.max(peak, this.#leastPeak) * HEADROOM;
    const x = (time: number): number => width * (1 - (last.time - time) / SPAN_SECONDS);
    const y = (value: number): number => (height - 2) * (1 - value / top);
    const { color } = getComputedStyle(this.#canvas);
    pen.strokeStyle = color;
    pen.fillStyle = color;
    pen.lineWidth = 1.5;
    pen.lineJoin = "round";
    pen.beginPath();
    for (const { time, value } of this.#points) {
      pen.lineTo(x(time), y(value));
    }
    pen.globalAlpha = 1;
    pen.stroke();
    pen.lineTo(width, height);
    pen.lineTo(x(first.time), height);
    pen.globalAlpha = 0.14;
    pen.fill();
  }
}
