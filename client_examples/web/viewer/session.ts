import {
  type Client,
  ConnectionError,
  connect,
  type Description,
  ErrorCode,
  type Kind,
  type Latency,
  type Playback,
  type PlaybackChange,
  type Pose,
  type Sample,
  ServerError,
  type Subscription,
  type TargetInfo,
} from "../client";
import { Camera } from "./camera";
import { paletteColour } from "./colours";
import { MAX_OVERVIEW_CAMERAS } from "./limits";
import { Rights } from "./rights";

const BUFFER_SECONDS = 0.1;
/** For a page that only watches from behind. It costs the server a seventh of the packets. */
const BATCH_SECONDS = 0.1;
const POLL_MS = 500;
const PINGS_KEPT = 16;
/** The cameras to open on, if the address names none. */
const FIRST_CHOICES = ["director", "chase"];

function seconds(): number {
  return performance.now() / 1000;
}

/** A lost connection or stream has a notice of its own, and the next poll asks again. */
export function unlessLost(error: unknown): void {
  if (error instanceof ServerError) {
    if (error.code !== ErrorCode.UNAVAILABLE) {
      console.warn(error);
    }
  } else if (!(error instanceof ConnectionError)) {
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
  readonly rights: Rights;
  hasToken: boolean;
  /** Nothing until the room has first been described. */
  description: Description | undefined;
  /** Nothing in a live room. */
  playback: Playback | undefined;
  cameras: Camera[] = [];
  rigs: Kind[] = [];
  movers: Kind[] = [];
  /** The cameras that `others` is subscribed to. */
  followed: Camera[] = [];
  /** The chosen camera, which need not exist. */
  chosen: Camera | undefined;
  chosenName = "";
  /** The last choice that was not a spectator's own camera, and so outlasts the connection. */
  lastingName = "";
  /** The camera that is shown beside it, if any. */
  compared: Camera | undefined;
  comparedName = "";

  readonly #listeners: (() => void)[] = [];
  #pings: (Latency & { at: number })[] = [];
  #newestTick: number | undefined;
  /** When each shown camera's first pose arrived, since it was put on show. */
  readonly #streamStarts = new Map<string, number>();
  /** A camera keeps its colour while others come and go. */
  #coloursGiven = 0;
  /** From this connection. */
  #hasCatalogue = false;
  #overviewNames: string[] = [];
  /** What each connection was last asked for, as JSON. */
  readonly #subscribed = new Map<Client, string>();

  constructor(
    url: string,
    token: string,
    readonly room: string,
    camera: string,
    compared: string,
  ) {
    this.client = connect(url, { room, token, buffer: BUFFER_SECONDS });
    this.others = connect(url, { room, token, buffer: BUFFER_SECONDS });
    this.rights = new Rights(this.client);
    this.hasToken = token !== "";
    this.client.on("state", (state) => {
      if (state === "connected") {
        this.#restart();
      } else if (state === "refused") {
        this.#forgetRoom();
      }
      this.#announce();
    });
    this.client.on("stale", () => this.#announce());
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

  /** Connected, and not to a relay that has lost the room's stream and would refuse reads. */
  get flowing(): boolean {
    return this.client.state === "connected" && !this.client.stale;
  }

  get targets(): TargetInfo[] {
    return this.description?.targets ?? [];
  }

  /** Of the newest tick that the page knows of. */
  get roomTime(): number {
    const tick = Math.max(this.#newestTick ?? 0, Number(this.description?.tick ?? 0));
    return tick / (this.client.tickRate || 1);
  }

  /** All but the chosen one. */
  get otherCameras(): Camera[] {
    return this.cameras.filter(({ name }) => name !== this.chosenName);
  }

  /** Those that this page may give a camera. */
  get usableRigs(): Kind[] {
    return this.rigs.filter((rig) => this.rights.mayUse(rig));
  }

  rejoin(token: string): void {
    this.hasToken = token !== "";
    this.client.rejoin(token);
    this.others.rejoin(token);
    this.#announce();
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
    this.lastingName = this.chosen?.own ? this.lastingName : this.chosenName;
    // One name that a spectator may not watch would have the whole subscription refused.
    const cameras = [this.chosenName, this.comparedName].filter(
      (each) => each && (this.rights.operates || this.camera(each)),
    );
    this.#subscribe(this.client, { cameras, targets: true });
    this.#subscribe(this.others, { cameras: this.#overviewNames });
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

  /**
   * The first of "kind1", "kind2" and so on that is no camera's name. A log may have had those
   * at other times, which a description does not tell, so there they start with "guest_".
   */
  unusedName(kind: string): string {
    const stem = this.playback ? `guest_${kind}` : kind;
    const used = new Set(this.cameras.map(({ name }) => name));
    let number = 1;
    while (used.has(`${stem}${number}`)) {
      number++;
    }
    return `${stem}${number}`;
  }

  async refresh(): Promise<void> {
    if (this.flowing) {
      await this.client
        .describe({ skipCatalogue: this.#hasCatalogue })
        .then((description) => this.#accept(description), unlessLost);
    }
  }

  async setPlayback(change: PlaybackChange): Promise<void> {
    this.playback = await this.client.setPlayback(change);
  }

  /** A shown camera's latest pose, but not one from when it was last shown. */
  newest(name: string): Pose | undefined {
    return this.#streamStarts.has(name) ? this.client.newest(name) : undefined;
  }

  /**
   * A shown camera's pose. Nothing until its stream has filled the buffer, because the sampler may
   * still hold poses from when it was last shown.
   */
  sample(camera: Camera | undefined, now: number): Sample | undefined {
    const started = camera && this.#streamStarts.get(camera.name);
    const filled = camera && started !== undefined && now - started >= this.client.lag(now);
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
    this.#hasCatalogue = false;
    void this.refresh();
  }

  #forgetRoom(): void {
    this.description = undefined;
    this.playback = undefined;
    this.#newestTick = undefined;
    this.#list([]);
  }

  async #poll(): Promise<void> {
    while (this.client.state !== "closed") {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      await this.client.ping().then((ping) => {
        this.#pings = [{ ...ping, at: seconds() }, ...this.#pings].slice(0, PINGS_KEPT);
      }, unlessLost);
      await this.refresh();
    }
  }

  #accept(description: Description): void {
    this.description = description;
    this.playback = description.playback;
    if (description.rigs.length > 0) {
      this.#hasCatalogue = true;
      this.rigs = description.rigs;
      this.movers = description.movers;
    }
    const now = description.playback?.time ?? Number(description.tick) / description.tickRate;
    const known = new Map(this.cameras.map((camera) => [camera.name, camera]));
    const cameras = description.cameras.flatMap((info) => {
      const before = known.get(info.name);
      const rig = this.rigs.find(({ name }) => name === info.rig);
      const lag = info.pose?.replay === false ? now - info.pose.time : (before?.lag ?? 0);
      const colour = before?.colour ?? paletteColour(this.#coloursGiven++);
      return rig ? [new Camera(info, rig, colour, lag, this.rights)] : [];
    });
    this.#list(cameras);
  }

  #list(cameras: Camera[]): void {
    this.cameras = cameras;
    // A spectator's own cameras are for `client` alone.
    const followed = cameras.filter(({ own }) => !own).slice(0, MAX_OVERVIEW_CAMERAS);
    this.followed = followed.filter((camera) => camera.hasPose);
    this.#overviewNames = followed.map((camera) => camera.name);
    const hasEnded = (camera: Camera | undefined): boolean =>
      camera?.own === true && !this.camera(camera.name);
    this.choose(
      hasEnded(this.chosen) ? this.lastingName : this.chosenName,
      hasEnded(this.compared) ? "" : this.comparedName,
    );
  }

  /** Both connections batch alike, so that the overview keeps in step with the picture. */
  #subscribe(client: Client, wanted: Subscription): void {
    const batches = this.rights.watchesFromBehind && !this.chosen?.changeable;
    const subscription = { ...wanted, allowMissing: true, batchTime: batches ? BATCH_SECONDS : 0 };
    const key = JSON.stringify(subscription);
    if (key !== this.#subscribed.get(client)) {
      this.#subscribed.set(client, key);
      client.subscribe(subscription).catch((error) => {
        this.#subscribed.delete(client);
        unlessLost(error);
      });
    }
  }

  #announce(): void {
    for (const listener of this.#listeners) {
      listener();
    }
  }
}
