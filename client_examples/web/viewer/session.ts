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
/** The cameras to open on, if the address names none. */
const FIRST_CHOICES = ["director", "chase"];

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
 * takes the shown cameras with targets, and `others` takes all the cameras without.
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
  /** The camera that is shown beside it, if any. */
  compared: Camera | undefined;
  comparedName = "";

  readonly #listeners: (() => void)[] = [];
  #pings: (Latency & { at: number })[] = [];
  #newestTick: number | undefined;
  /** When each shown camera's first pose arrived, since it was put on show. */
  readonly #streamStarts = new Map<string, number>();
  #shownKey = "";
  #followedKey = "";

  constructor(
    url: string,
    readonly room: string,
    camera: string,
    compared: string,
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
      for (const { camera } of frame.poses) {
        if (!this.#streamStarts.has(camera)) {
          this.#streamStarts.set(camera, seconds());
        }
      }
    });
    this.choose(camera, compared);
    void this.#poll();
  }

  get targets(): TargetInfo[] {
    return this.description?.targets ?? [];
  }

  /** All but the chosen one. */
  get otherCameras(): Camera[] {
    return this.cameras.filter(({ name }) => name !== this.chosenName);
  }

  /** Calls the listener now, and whenever the state, the room or the choice may have changed. */
  watch(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** With "", it chooses a camera as soon as there is one. `compared` may be "" for none. */
  choose(name: string, compared = this.comparedName): void {
    const first = FIRST_CHOICES.map((each) => this.camera(each)).find(Boolean) ?? this.cameras[0];
    this.chosenName = name || (first?.name ?? "");
    this.comparedName = compared === this.chosenName ? "" : compared;
    this.chosen = this.camera(this.chosenName);
    this.compared = this.camera(this.comparedName);
    const cameras = [this.chosenName, this.comparedName].filter(Boolean);
    const key = JSON.stringify(cameras);
    if (key !== this.#shownKey) {
      this.#shownKey = key;
      // A name that the server refuses is no camera's, which the page already says.
      this.client.subscribe({ cameras, targets: true, allowMissing: true }).catch(console.warn);
    }
    for (const started of this.#streamStarts.keys()) {
      if (!cameras.includes(started) || !this.camera(started)?.hasPose) {
        this.#streamStarts.delete(started);
      }
    }
    this.#announce();
  }

  camera(name: string): Camera | undefined {
    return this.cameras.find((camera) => camera.name === name);
  }

  /** The first of "stem1", "stem2" and so on that is no camera's name. */
  unusedName(stem: string): string {
    const used = new Set(this.cameras.map(({ name }) => name));
    let number = 1;
    while (used.has(`${stem}${number}`)) {
      number++;
    }
    return `${stem}${number}`;
  }

  async refresh(): Promise<void> {
    await this.client
      .describe({ skipCatalogue: this.rigs.length > 0 })
      .then((description) => this.#accept(description), unlessLost);
  }

  /**
   * A shown camera's pose. Nothing until its stream has filled the buffer, because the sampler may
   * still hold poses from when it was last shown.
   */
  sample(camera: Camera | undefined, now: number): Sample | undefined {
    const filled = camera && now - (this.#streamStarts.get(camera.name) ?? now) >= BUFFER_SECONDS;
    return filled && camera.hasPose ? this.client.sample(camera.name, now) : undefined;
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
    this.#streamStarts.clear();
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
