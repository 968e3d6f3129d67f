import { Connection, type State } from "./connection";
import { Controls } from "./controls";
import { ConnectionError, type ServerError } from "./errors";
import {
  type Description,
  type Frame,
  type Playback,
  type Pose,
  Record_Action,
  type Recording,
  Role,
  type Timeline,
  type Welcome,
} from "./gen/camrig/v1/camrig_pb";
import { fetchLevel, type Level, sendLevel, type Triangles } from "./level";
import { type LookModel, withPendingLook } from "./prediction";
import {
  fetchTimeline,
  type PlaybackChange,
  type PlayheadChange,
  sendPlayback,
  sendPlayhead,
} from "./replay";
import { type Sample, Sampler } from "./sampler";
import { socketOpener } from "./socket-opener";
import type {
  ClientEvents,
  ConnectOptions,
  GameEvent,
  Latency,
  ObstacleFields,
  Params,
  Subscription,
  TargetUpdate,
} from "./types";

type Listeners = { [E in keyof ClientEvents]: Set<(value: ClientEvents[E]) => void> };

const PROTOCOL_VERSION = 1;
const FLOWING = { stale: false, cause: "" };

function seconds(): number {
  return performance.now() / 1000;
}

/** Starts to join a room at a URL such as "ws://127.0.0.1:7760/ws", and returns at once. */
export function connect(url: string, options: ConnectOptions = {}): Client {
  return new Client(url, options);
}

/**
 * A connection to one room, which renews itself until it is closed or refused.
 *
 * A request rejects with ServerError if it is refused, and with ConnectionError if there is no
 * connection or that ends first. Targets, events, obstacles and input are dropped while there
 * is none.
 */
export class Client {
  readonly #options: ConnectOptions;
  readonly #connection: Connection;
  readonly #listeners: Listeners = {
    state: new Set(),
    frame: new Set(),
    stale: new Set(),
    error: new Set(),
  };
  readonly #controls = { camera: new Map<string, Controls>(), target: new Map<string, Controls>() };
  #welcome: Welcome | undefined;
  #stream = FLOWING;
  #sampler: Sampler | undefined;
  #subscription: Subscription | undefined;
  #levelSent: Promise<void> = Promise.resolve();

  constructor(url: string, options: ConnectOptions = {}) {
    const { room, frame, clock, token, tickRate } = options;
    this.#options = options;
    this.#connection = new Connection(
      socketOpener(url, options),
      { version: PROTOCOL_VERSION, room, frame, clock, token, tickRate },
      {
        welcome: (welcome) => this.#resume(welcome),
        state: (state) => this.#emit("state", state),
        stream: (stream) => this.#noteStream(stream),
        error: (error) => this.#report(error),
        frame: (arrived) => this.#receive(arrived),
      },
    );
  }

  get state(): State {
    return this.#connection.state;
  }

  /** Why the state is "lost", "refused" or "closed". */
  get failure(): ServerError | ConnectionError | undefined {
    return this.#connection.failure;
  }

  /** Whether a relay says that the room's frames have stopped. The subscription stands. */
  get stale(): boolean {
    return this.#stream.stale;
  }

  /** Why the stream is stale, for people, and otherwise "". */
  get staleCause(): string {
    return this.#stream.cause;
  }

  /** The room's ticks a second; 0 before the first connection. */
  get tickRate(): number {
    return this.#welcome?.tickRate ?? 0;
  }

  /** This client's number, as `Pose.driver` gives it. Each connection has its own; 0 before any. */
  get id(): number {
    return this.#welcome?.client ?? 0;
  }

  /** It may differ from one connection to the next, as may the next three. */
  get role(): Role {
    return this.#welcome?.role ?? Role.ROLE_UNKNOWN;
  }

  /** For a spectator: nothing that it is shown is newer than this many seconds. */
  get spectatorDelay(): number {
    return this.#welcome?.spectatorDelay ?? 0;
  }

  /** For a spectator: how many cameras it may make. They end with the connection. */
  get spectatorCameras(): number {
    return this.#welcome?.spectatorCameras ?? 0;
  }

  /** The seconds after which the server closes an idle connection. The client pings sooner. */
  get idleTime(): number {
    return this.#welcome?.idleTime ?? 0;
  }

  /** Whether the server is a relay. */
  get relay(): boolean {
    return this.#welcome?.relay ?? false;
  }

  /** Adds a listener, and returns the function that removes it. */
  on<E extends keyof ClientEvents>(
    event: E,
    listener: (value: ClientEvents[E]) => void,
  ): () => void {
    this.#listeners[event].add(listener);
    return () => this.#listeners[event].delete(listener);
  }

  /** Waits through any retries until it is connected. Rejects if it is refused or closed. */
  async ready(): Promise<void> {
    while (this.state === "connecting" || this.state === "lost") {
      await new Promise<void>((resolve) => {
        const stop = this.on("state", () => resolve(stop()));
      });
    }
    if (this.failure) {
      throw this.failure;
    }
  }

  /** Connects anew with another token, or with "" for none, even after a refusal. */
  rejoin(token: string): void {
    this.#connection.reopen(token);
  }

  /** Leaves the room for good. Cameras and targets stay, but for a spectator's own. */
  close(): void {
    this.#connection.close();
  }

  /** Creates a camera, or changes only what is named. */
  async setCamera(
    name: string,
    change: { rig?: string; params?: Params; cut?: boolean },
  ): Promise<void> {
    await this.#connection.request({ case: "setCamera", value: { ...change, name } });
  }

  async removeCamera(name: string): Promise<void> {
    await this.#connection.request({ case: "removeCamera", value: { name } });
    this.#controls.camera.delete(name);
  }

  /** Creates or changes a target that the server moves. */
  async setTarget(name: string, change: { mover?: string; params?: Params }): Promise<void> {
    await this.#connection.request({ case: "setTarget", value: { ...change, name } });
  }

  async removeTarget(name: string): Promise<void> {
    await this.#connection.request({ case: "removeTarget", value: { name } });
    this.#controls.target.delete(name);
  }

  /** Says where targets are at `time`, in seconds on the source clock. */
  sendTargets(updates: TargetUpdate[], time?: number): void {
    this.#connection.send({ case: "targets", value: { updates, time } });
  }

  /** Tells directors of something that has happened, or will. A refusal goes to "error". */
  sendEvent(event: GameEvent): void {
    this.#connection.send({ case: "event", value: event });
  }

  /** Puts `camera` on air, by a cut or a blend of that many seconds. "" hands back. */
  async take(director: string, camera: string, blend = 0): Promise<void> {
    await this.setCamera(director, { params: { take: camera, take_blend: blend } });
  }

  /** Replaces the room's level, in as many messages as it takes. An empty one removes it. */
  setLevel(level: Triangles): Promise<void> {
    // The server would join the parts of two levels that were sent at once.
    const sent = this.#levelSent.then(() => sendLevel(this.#connection, level));
    this.#levelSent = sent.catch(() => undefined);
    return sent;
  }

  /** The room's whole level, if it has one. `Description.level` tells when it has changed. */
  getLevel(): Promise<Level | undefined> {
    return fetchLevel(this.#connection);
  }

  /** Creates, moves or replaces an obstacle, at `time` as for targets. A refusal goes to "error". */
  setObstacle(obstacle: ObstacleFields, time?: number): void {
    this.#connection.send({ case: "setObstacle", value: { obstacle, time } });
  }

  async removeObstacle(name: string): Promise<void> {
    await this.#connection.request({ case: "removeObstacle", value: { name } });
  }

  /** The controls of a camera, or of a target with a mover: one object until it is removed. */
  controls(of: { camera: string } | { target: string }): Controls {
    const [all, name] =
      "camera" in of ? [this.#controls.camera, of.camera] : [this.#controls.target, of.target];
    const controls =
      all.get(name) ??
      new Controls((state) => this.#connection.send({ case: "input", value: { ...of, ...state } }));
    all.set(name, controls);
    return controls;
  }

  /**
   * Replaces the subscription; `{}` ends it. Every later connection renews it, with
   * `allowMissing`. So without a connection, this only notes it.
   */
  async subscribe(subscription: Subscription): Promise<void> {
    const value = structuredClone(subscription);
    try {
      await this.#connection.request({ case: "subscribe", value });
    } catch (error) {
      const willRetry = this.state !== "refused" && this.state !== "closed";
      if (!(error instanceof ConnectionError && willRetry)) {
        throw error;
      }
    }
    this.#subscription = value;
    this.#sampler?.pace(value, seconds());
  }

  /** The room's cameras and targets, and the rigs and movers with their parameters. */
  describe(options: { skipCatalogue?: boolean } = {}): Promise<Description> {
    return this.#connection.ask({ case: "describe", value: options }, "description");
  }

  async ping(): Promise<Latency> {
    const value = { clientTime: seconds() };
    const pong = await this.#connection.ask({ case: "ping", value }, "pong");
    const roundTrip = seconds() - pong.clientTime;
    return { roundTrip, roomTime: pong.roomTime + roundTrip / 2 };
  }

  /** An instant replay: moves one camera's playhead in the room's history, or changes its speed. */
  setPlayhead(camera: string, change: PlayheadChange): Promise<void> {
    return sendPlayhead(this.#connection, camera, change);
  }

  /** Ends the camera's replay. */
  async goLive(camera: string): Promise<void> {
    const to = { case: "live", value: true } as const;
    await this.#connection.request({ case: "setPlayhead", value: { camera, to } });
  }

  /** Controls a room that plays a log, for all of its clients. With no change, it only asks. */
  setPlayback(change: PlaybackChange = {}): Promise<Playback> {
    return sendPlayback(this.#connection, change);
  }

  /** What there is to replay: its span, the events, and the cuts of `camera` if one is named. */
  getTimeline(camera = "", from?: number): Promise<Timeline> {
    return fetchTimeline(this.#connection, camera, from);
  }

  startRecording(): Promise<Recording> {
    return this.#record(Record_Action.START);
  }

  stopRecording(): Promise<Recording> {
    return this.#record(Record_Action.STOP);
  }

  /** Writes the last `duration` seconds, 60 by default, as a log of their own. */
  saveRecording(duration?: number): Promise<Recording> {
    return this.#record(Record_Action.SAVE, duration);
  }

  getRecording(): Promise<Recording> {
    return this.#record(Record_Action.STATUS);
  }

  /**
   * The pose to draw: buffered, and interpolated but never across a cut. `now` is in seconds on
   * the clock of `performance.now`. Nothing until this connection has had a pose of that camera.
   */
  sample(camera: string, now = seconds()): Sample | undefined {
    return this.#sampler?.sample(camera, now);
  }

  /** How far `sample` is behind the stream: `buffer`, and what the subscription's pacing adds. */
  lag(now = seconds()): number {
    return this.#sampler?.lagAt(now) ?? 0;
  }

  /** The camera's latest pose, as it came. */
  newest(camera: string): Pose | undefined {
    return this.#sampler?.newest(camera);
  }

  /**
   * `sample`, but already showing all of this client's look input. Draw it in place of `sample`.
   *
   * It is the plain sample unless this client's input was the last applied. Use it only on a camera
   * whose `look_smoothing` is 0: a smoothed pose does not yet show the input that it names.
   */
  predictLook(camera: string, model: LookModel = {}, now = seconds()): Sample | undefined {
    const sample = this.sample(camera, now);
    const newest = this.newest(camera);
    const driving = this.state === "connected" && newest?.driver === this.id;
    if (!driving || sample?.cut !== newest.cut) {
      return sample;
    }
    const pending = this.#controls.camera.get(camera)?.lookSince(newest.inputSequence);
    const frame = this.#options.frame ?? "gltf";
    return pending ? withPendingLook(sample, newest, pending, frame, model) : sample;
  }

  #record(action: Record_Action, duration?: number): Promise<Recording> {
    const value = { action, seconds: duration };
    return this.#connection.ask({ case: "record", value }, "recording");
  }

  #resume(welcome: Welcome): void {
    this.#welcome = welcome;
    this.#sampler = new Sampler(welcome.tickRate, this.#options.buffer);
    for (const controls of [...this.#controls.camera.values(), ...this.#controls.target.values()]) {
      controls.restart();
    }
    if (this.#subscription) {
      const value = { ...this.#subscription, allowMissing: true };
      this.#connection.send({ case: "subscribe", value });
      this.#sampler.pace(value, seconds());
    }
    this.#noteStream(FLOWING);
  }

  #receive(batch: Frame): void {
    this.#sampler?.add(batch, seconds());
    for (const frame of [...batch.earlier, { ...batch, earlier: [] }]) {
      this.#emit("frame", frame);
    }
  }

  #noteStream({ stale, cause }: typeof FLOWING): void {
    if (stale !== this.stale || cause !== this.staleCause) {
      this.#stream = { stale, cause };
      this.#emit("stale", stale);
    }
  }

  /** An error that nobody listens for must not pass unseen. */
  #report(error: ServerError): void {
    if (this.#listeners.error.size === 0) {
      console.warn(`camrig: ${error.message}`);
    }
    this.#emit("error", error);
  }

  #emit<E extends keyof ClientEvents>(event: E, value: ClientEvents[E]): void {
    for (const listener of [...this.#listeners[event]]) {
      listener(value);
    }
  }
}
