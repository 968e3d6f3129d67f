import { clamp } from "./math";

/** The most that the offset changes by in a second. */
const SLEW = 0.01;
/** A frame further than this from when it was expected is not explained by jitter. */
const LEAP_SECONDS = 0.25;
/** Frames that stay that late for this long mean a new route, not a passing stall. */
const LATE_PATIENCE_SECONDS = 0.5;
/** The least delayed frame is remembered for one to two of these. */
const WINDOW_SECONDS = 2;

/** Estimates local time minus room time, from the least delayed of the recent frames. */
export class RoomClock {
  #base = 0;
  #baseTime = 0;
  #leastNow = 0;
  #leastBefore = 0;
  #windowStart: number | undefined;
  #lateSince: number | undefined;

  get started(): boolean {
    return this.#windowStart !== undefined;
  }

  offsetAt(now: number): number {
    const goal = Math.min(this.#leastNow, this.#leastBefore);
    const most = SLEW * Math.max(now - this.#baseTime, 0);
    return this.#base + clamp(goal - this.#base, -most, most);
  }

  observe(roomTime: number, arrival: number): void {
    const observed = arrival - roomTime;
    const error = observed - this.offsetAt(arrival);
    this.#lateSince = error > LEAP_SECONDS ? (this.#lateSince ?? arrival) : undefined;
    const lateFor = arrival - (this.#lateSince ?? arrival);
    if (
      this.#windowStart === undefined ||
      error < -LEAP_SECONDS ||
      lateFor >= LATE_PATIENCE_SECONDS
    ) {
      this.#restart(observed, arrival);
    } else if (this.#lateSince === undefined) {
      this.#refine(observed, arrival, arrival - this.#windowStart);
    }
  }

  #restart(observed: number, arrival: number): void {
    this.#base = this.#leastNow = this.#leastBefore = observed;
    this.#baseTime = this.#windowStart = arrival;
    this.#lateSince = undefined;
  }

  #refine(observed: number, arrival: number, windowAge: number): void {
    this.#base = this.offsetAt(arrival);
    this.#baseTime = arrival;
    if (windowAge >= WINDOW_SECONDS || windowAge < 0) {
      this.#leastBefore = this.#leastNow;
      this.#leastNow = observed;
      this.#windowStart = arrival;
    }
    this.#leastNow = Math.min(this.#leastNow, observed);
  }
}
