import {
  type Client,
  ConnectionError,
  connect,
  type Description,
  type Kind,
  type Latency,
  type Sample,
  type TargetInfo,
} from "../client";
import { Camera } from "./camera";
import { paletteColour } from "./colours";
import { MAX_OVERVIEW_CAMERAS } from "./limits";

const BUFFER_SECONDS = 0.1;
const POLL_MS = 500;
const PINGS_KEPT = 16;

function seconds(): number {
  return performance.now() / 1000;
}

/** A lost connection has a notice of its own, and everything is asked again when it returns. */
function unlessLost(error: unknown): void {
  if (!(error instanceof ConnectionError)) {
    throw error;
  }
}

/**
 * The viewer's knowledge of one room, and its choice of camera.
 *
 * A subscription has targets in every pose or in none. So there are two connections: `client`
 * takes the chosen camera with targets, and `others` takes all the cameras without.
 */
export class Session {
  readonly client: Client;
  readonly others: Client;
  /** Nothing until the room has first been described. */
  description: Description | undefined;
  cameras: Camera[] = [];
  rigs: Kind[] = [];
  movers: Kind[] = [];
  /** The cameras that `others` is subscribed to. */
  followed: Camera[] = [];
  /** The chosen camera, which need not exist. */
  chosen: Camera | undefined;
  chosenName = "";

  readonly #listeners: (() => void)[] = [];
  #pings: (Latency & { at: number })[] = [];
  #newestTick: number | undefined;
  /** When the chosen camera's first pose arrived, since it was chosen. */
  #streamStart: number | undefined;
  #followedKey = "";

  constructor(
    url: string,
    readonly room: string,
    camera: string,
  ) {
    this.client = connect(url, { room, buffer: BUFFER_SECONDS });
    this.others = connect(url, { room, buffer: BUFFER_SECONDS });
    this.client.on("state", (state) => {
      if (state === "connected") {
        this.#restart();
      }
      this.#announce();
    });
    this.client.on("frame", (frame) => {
      this.#newestTick = Number(frame.tick);
      if (frame.poses.some((pose) => pose.camera === this.chosenName)) {
        this.#streamStart ??= seconds();
      }
    });
    this.choose(camera);
    void this.#poll();
  }

  get targets(): TargetInfo[] {
    return this.description?.targets ?? [];
  }

  /** Calls the listener now, and whenever the state, the room or the choice may have changed. */
  watch(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** With "", it chooses `chase`, or else the first camera, as soon as there is one. */
  choose(name: string): void {
    const fallback = this.cameras.find((camera) => camera.name === "chase") ?? this.cameras[0];
    const wanted = name || (fallback?.name ?? "");
    if (wanted !== this.chosenName) {
      this.chosenName = wanted;
      this.#streamStart = undefined;
      const cameras = wanted ? [wanted] : [];
      // A name that the server refuses is no camera's, which the page already says.
      this.client.subscribe({ cameras, targets: true, allowMissing: true }).catch(console.warn);
    }
    this.chosen = this.cameras.find((camera) => camera.name === wanted);
    if (!this.chosen?.hasPose) {
      this.#streamStart = undefined;
    }
    this.#announce();
  }

  async refresh(): Promise<void> {
    await this.client
      .describe({ skipCatalogue: this.rigs.length > 0 })
      .then((description) => this.#accept(description), unlessLost);
  }

  /**
   * The chosen camera's pose. Nothing until its stream has filled the buffer, because the sampler
   * may still hold poses from when it was last chosen.
   */
  sample(now: number): Sample | undefined {
    const filled = this.#streamStart !== undefined && now - this.#streamStart >= BUFFER_SECONDS;
    return filled && this.chosen?.hasPose ? this.client.sample(this.chosenName, now) : undefined;
  }

  /** Seconds since the server made the newest frame, by the quickest of the recent pings. */
  streamAge(): number | undefined {
    const [best] = [...this.#pings].sort((a, b) => a.roundTrip - b.roundTrip);
    if (!best || this.#newestTick === undefined || !this.chosen?.hasPose) {
      return undefined;
    }
    const roomTime = best.roomTime + seconds() - best.at;
    return Math.max(roomTime - this.#newestTick / this.client.tickRate, 0);
  }

  /** The server may be a new one, with another clock and catalogue. */
  #restart(): void {
    this.#pings = [];
    this.#newestTick = undefined;
    this.#streamStart = undefined;
    this.client.describe().then((description) => this.#accept(description), unlessLost);
  }

  async #poll(): Promise<void> {
    while (this.client.state !== "refused") {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      await this.client.ping().then((ping) => {
        this.#pings = [{ ...ping, at: seconds() }, ...this.#pings].slice(0, PINGS_KEPT);
      }, unlessLost);
      await this.refresh();
    }
  }

  #accept(description: Description): void {
    this.description = description;
    if (description.rigs.length > 0) {
      this.rigs = description.rigs;
      this.movers = description.movers;
    }
    this.cameras = description.cameras.flatMap((info, index) => {
      const rig = this.rigs.find(({ name }) => name === info.rig);
      return rig ? [new Camera(info, rig, paletteColour(index))] : [];
    });
    this.#follow(this.cameras.slice(0, MAX_OVERVIEW_CAMERAS));
    this.choose(this.chosenName);
  }

  #follow(followed: Camera[]): void {
    this.followed = followed.filter((camera) => camera.hasPose);
    const cameras = followed.map((camera) => camera.name);
    const key = JSON.stringify(cameras);
    if (key !== this.#followedKey) {
      this.#followedKey = key;
      this.others.subscribe({ cameras, allowMissing: true }).catch(console.warn);
    }
  }

  #announce(): void {
    for (const listener of this.#listeners) {
      listener();
    }
  }
}
