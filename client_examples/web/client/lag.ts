import { clamp, lerp } from "./math";
import type { Pacing } from "./types";

/** So that 0.1 s is 6 ticks at 60 Hz, as it is for the server. */
const ROUNDING = 1e-4;
/** The server refuses more, but a subscription may be noted before the server has seen it. */
const MAX_BATCH_SECONDS = 1;
/** A change of lag takes this much longer than its own size, so the picture never stops. */
const EASING_SECONDS = 0.1;

/** What a subscription adds: the time between its messages, and by UDP a lost one's too. */
export function pacingLag(
  tickRate: number,
  { poseRate = 0, batchTime, udp }: Pacing & { udp?: boolean },
): number {
  const stride = poseRate >= 1 ? Math.max(Math.floor(tickRate / poseRate + ROUNDING), 1) : 1;
  const wait = Math.floor(clamp(batchTime || 0, 0, MAX_BATCH_SECONDS) * tickRate + ROUNDING);
  const ticks = stride * (1 + Math.floor(wait / stride));
  return ticks > 1 ? (ticks * (udp ? 2 : 1)) / tickRate : 0;
}

/** Seconds, which go from one value to the next at a steady pace. */
export class Lag {
  #from: number;
  #to: number;
  #since = 0;

  constructor(seconds: number) {
    this.#from = this.#to = seconds;
  }

  get longest(): number {
    return Math.max(this.#from, this.#to);
  }

  at(now: number): number {
    const progress = (now - this.#since) / (Math.abs(this.#to - this.#from) + EASING_SECONDS);
    return lerp(this.#from, this.#to, clamp(progress, 0, 1));
  }

  headFor(seconds: number, now: number): void {
    this.#from = this.at(now);
    this.#to = seconds;
    this.#since = now;
  }
}
