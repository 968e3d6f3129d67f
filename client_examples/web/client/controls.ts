type Pair = [number, number];

/** The fields of `Input` in camrig.proto, but for the name. */
export interface InputState {
  sequence: number;
  look: Pair;
  roll: number;
  zoom: number;
  pan: Pair;
  move: number[];
}

/** Inputs remembered for prediction: a second's worth from a 1,000 Hz mouse. */
const REMEMBERED_INPUTS = 1024;

function atRest(): InputState {
  return { sequence: 0, look: [0, 0], roll: 0, zoom: 0, pan: [0, 0], move: [0, 0, 0] };
}

/** The server would refuse such a number too, but by then it would have spoilt a total for good. */
function requireFinite(numbers: Record<string, number>): void {
  for (const [name, value] of Object.entries(numbers)) {
    if (!Number.isFinite(value)) {
      throw new RangeError(`${name} must be finite, not ${value}`);
    }
  }
}

/**
 * Adds changes up into the running totals that the protocol carries. Get one from
 * `Client.controls`. Call `send` after a change, and on every frame while `move` is held.
 */
export class Controls {
  readonly #send: (state: InputState) => void;
  readonly #lookBySequence = new Map<number, Pair>();
  #state = atRest();

  constructor(send: (state: InputState) => void) {
    this.#send = send;
  }

  /** The number of the last input sent. `Pose.inputSequence` shows the last one applied. */
  get sequence(): number {
    return this.#state.sequence;
  }

  /** Turns by these degrees: up, and to the left (to the right in "unity" and "unreal"). */
  look(yaw: number, pitch = 0): void {
    requireFinite({ yaw, pitch });
    this.#state.look = [this.#state.look[0] + yaw, this.#state.look[1] + pitch];
  }

  /** Lowers the left side by this much. */
  roll(degrees: number): void {
    requireFinite({ degrees });
    this.#state.roll += degrees;
  }

  /** Halves the distance to the subject this many times. Negative backs away. */
  zoom(halvings: number): void {
    requireFinite({ halvings });
    this.#state.zoom += halvings;
  }

  /** Shifts the view by these heights of the picture. */
  pan(right: number, up = 0): void {
    requireFinite({ right, up });
    this.#state.pan = [this.#state.pan[0] + right, this.#state.pan[1] + up];
  }

  /** Holds these axes, each -1 to 1, until the next call. `move()` lets go. */
  move(right = 0, up = 0, forward = 0): void {
    requireFinite({ right, up, forward });
    this.#state.move = [right, up, forward];
  }

  send(): void {
    const sequence = ++this.#state.sequence;
    this.#lookBySequence.set(sequence, this.#state.look);
    this.#lookBySequence.delete(sequence - REMEMBERED_INPUTS);
    this.#send(this.#state);
  }

  /** The [yaw, pitch] added since that input was sent, sent or not. Nothing if it is forgotten. */
  lookSince(sequence: number): Pair | undefined {
    const then = this.#lookBySequence.get(sequence);
    return then && [this.#state.look[0] - then[0], this.#state.look[1] - then[1]];
  }

  /** @internal Starts the totals and the sequence again, as a new connection needs. */
  restart(): void {
    this.#state = { ...atRest(), move: this.#state.move };
    this.#lookBySequence.clear();
  }
}
