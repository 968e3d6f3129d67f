import { MathUtils } from "three";
import type { TimelineEvent } from "../../client";
import { find, setText } from "../dom";
import type { Marks } from "../replay/marks";
import type { Span, Transport } from "../replay/transport";
import { eventInWords, roomClock, secondsBack, timeOfDay } from "../replay/words";
import type { Session } from "../session";
import { directionInWords } from "./cuts";
import { LANES, paintTimeline } from "./timeline-painter";

const SNAP_PIXELS = 8;
const LEAST_VIEW_SECONDS = 2;
const HALVINGS_PER_WHEEL_PIXEL = 1 / 250;
/** A click on an event, while the action runs, starts this long before it. */
const RUN_UP_SECONDS = 2;

interface Drag {
  /** A live room's history stands still under the pointer. */
  view: Span;
  resume: boolean;
  /** Where it was last sent. */
  time: number;
}

/** The strip under the picture: shots and events in time, and a playhead to drag along them. */
export class TimelineStrip {
  readonly #session: Session;
  readonly #transport: Transport;
  readonly #marks: Marks;
  readonly #element = find("#timeline");
  readonly #canvas = find<HTMLCanvasElement>("#timeline canvas");
  readonly #head = find("#playhead");
  readonly #tip = find("#timeline-tip");
  /** The part that is zoomed in on, if any. */
  #zoomed: Span | undefined;
  #drag: Drag | undefined;
  #headWasInView = true;
  #painted: unknown[] = [];

  constructor(session: Session, transport: Transport, marks: Marks) {
    this.#session = session;
    this.#transport = transport;
    this.#marks = marks;
    const element = this.#element;
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#point(event));
    element.addEventListener("lostpointercapture", () => this.#letGo());
    element.addEventListener("pointerleave", () => setText(this.#tip, ""));
    element.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaMode === 0 ? event.deltaY : 40 * Math.sign(event.deltaY);
        this.zoom(-pixels * HALVINGS_PER_WHEEL_PIXEL, this.#timeAt(event));
      },
      { passive: false },
    );
  }

  /** Halves the length in view this many times. `about` keeps its place on the strip. */
  zoom(halvings: number, about = this.#transport.place.time): void {
    const { start, end } = this.#view;
    const whole = this.#transport.span;
    const length = Math.max((end - start) / 2 ** halvings, LEAST_VIEW_SECONDS);
    const from = about - length * MathUtils.inverseLerp(start, end, about);
    this.#zoomed =
      length < whole.end - whole.start ? { start: from, end: from + length } : undefined;
  }

  /** A time as the user reads it: on a log's clock, or else as seconds before live. */
  inWords(time: number): string {
    const unixTime = this.#marks.timeline?.unixTime;
    if (!this.#session.playback) {
      return secondsBack(this.#transport.span.end - time, 1);
    }
    return roomClock(time, 2) + (unixTime === undefined ? "" : ` · ${timeOfDay(unixTime + time)}`);
  }

  draw(): void {
    const { place, span } = this.#transport;
    this.#keepInView(place.time);
    const view = this.#view;
    const share = MathUtils.inverseLerp(view.start, view.end, place.time);
    this.#head.style.left = `${100 * MathUtils.clamp(share, 0, 1)}%`;
    this.#head.hidden = this.#zoomed !== undefined && !this.#headWasInView;
    this.#element.ariaValueMin = span.start.toFixed(2);
    this.#element.ariaValueMax = span.end.toFixed(2);
    this.#element.ariaValueNow = MathUtils.clamp(place.time, span.start, span.end).toFixed(2);
    this.#element.ariaValueText = place.mode === "live" ? "live" : this.inWords(place.time);
    this.#paint(view, span.end);
  }

  get #view(): Span {
    const whole = this.#transport.span;
    if (this.#drag || !this.#zoomed) {
      return this.#drag?.view ?? whole;
    }
    const length = Math.min(this.#zoomed.end - this.#zoomed.start, whole.end - whole.start);
    const start = MathUtils.clamp(this.#zoomed.start, whole.start, whole.end - length);
    return { start, end: start + length };
  }

  /** A zoomed view turns the page when the playhead leaves it, but not when it was zoomed away. */
  #keepInView(time: number): void {
    const { start, end } = this.#view;
    const outside = time < start || time > end;
    if (this.#zoomed && !this.#drag && outside && this.#headWasInView) {
      const from = time - (end - start) * (time < start ? 0.75 : 0.25);
      this.#zoomed = { start: from, end: from + end - start };
    }
    this.#headWasInView = !outside || (this.#headWasInView && this.#zoomed === undefined);
  }

  #paint(view: Span, live: number): void {
    const { playback } = this.#session;
    const { timeline, camera } = this.#marks;
    const width = this.#canvas.clientWidth;
    const pixels = (time: number): number =>
      Math.round((2 * time * width) / (view.end - view.start));
    const key = [
      timeline,
      camera?.colour,
      width,
      pixels(view.start),
      (view.end - view.start).toFixed(2),
    ];
    if (key.some((part, i) => !Object.is(part, this.#painted[i]))) {
      this.#painted = key;
      paintTimeline(this.#canvas, {
        timeline,
        view,
        origin: playback ? 0 : live,
        nameOf: playback ? roomClock : (seconds, decimals) => secondsBack(-seconds, decimals),
        colourOf: (cut) =>
          (this.#session.camera(cut?.direction?.source ?? "") ?? camera)?.colour ?? "#909bad",
      });
    }
  }

  #timeAt({ clientX }: MouseEvent): number {
    const { left, right } = this.#element.getBoundingClientRect();
    const { start, end } = this.#view;
    return MathUtils.mapLinear(MathUtils.clamp(clientX, left, right), left, right, start, end);
  }

  /** The event that the pointer is on: the nearest, counting a higher priority as nearer. */
  #eventAt(pointer: MouseEvent): TimelineEvent | undefined {
    const { top, width } = this.#element.getBoundingClientRect();
    const { start, end } = this.#view;
    const [at, reach] = [this.#timeAt(pointer), (SNAP_PIXELS * (end - start)) / width];
    const events = pointer.clientY - top < LANES.shots ? (this.#marks.timeline?.events ?? []) : [];
    const away = ({ time = 0, priority = 1 }: TimelineEvent): number =>
      (Math.abs(time - at) + reach / 4) / (1 + priority);
    return events
      .filter(({ time = 0 }) => Math.abs(time - at) <= reach && time <= end)
      .sort((a, b) => away(a) - away(b))[0];
  }

  #press(pointer: PointerEvent): void {
    if (pointer.button !== 0 || !this.#transport.usable) {
      return;
    }
    const resume = !this.#transport.place.paused;
    const event = this.#eventAt(pointer)?.time;
    if (event === undefined) {
      this.#element.setPointerCapture(pointer.pointerId);
      this.#drag = { view: this.#view, resume, time: Number.NaN };
      this.#point(pointer);
    } else {
      this.#transport.move({ time: resume ? event - RUN_UP_SECONDS : event });
    }
  }

  #point(pointer: PointerEvent): void {
    const time = this.#timeAt(pointer);
    if (this.#drag && time !== this.#drag.time) {
      this.#drag.time = time;
      this.#transport.scrub(time);
    }
    const event = this.#drag ? undefined : this.#eventAt(pointer);
    const shot = this.#marks.timeline?.cuts.filter((cut) => cut.time <= time).at(-1)?.direction;
    const what = event ? eventInWords(event) : shot && directionInWords(shot);
    setText(this.#tip, [this.inWords(event?.time ?? time), what].filter(Boolean).join("  ·  "));
    const { left, width } = this.#element.getBoundingClientRect();
    const room = width - this.#tip.offsetWidth;
    const wanted = pointer.clientX - left - this.#tip.offsetWidth / 2;
    this.#tip.style.left = `${MathUtils.clamp(wanted, 0, room)}px`;
  }

  /** Let go at the right-hand end of a live room's whole history, it is live again. */
  #letGo(): void {
    const drag = this.#drag;
    this.#drag = undefined;
    setText(this.#tip, "");
    if (drag && drag.time >= drag.view.end && !this.#zoomed && !this.#session.playback) {
      this.#transport.move({ time: Infinity });
    } else if (drag) {
      this.#transport.endScrub(drag.resume);
    }
  }
}
