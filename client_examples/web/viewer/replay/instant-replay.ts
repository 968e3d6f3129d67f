import type { Pose, TimelineEvent } from "../../client";
import { find, setText, showRefusal } from "../dom";
import type { Session } from "../session";
import { type Angle, anglesOn, type Beat, bestEvent } from "./highlight";
import type { Marks } from "./marks";
import type { ReplayCamera } from "./replay-camera";
import type { Transport } from "./transport";

/** An event must stay in the history, with its build-up, for as long as its replay takes. */
const KEPT_SECONDS = 20;
/** What the chosen camera shows when an event has nobody to film, or there is no event. */
const PLAIN = { before: 4, after: 1, speed: 0.5 };
/** How long the wipe in replay.css takes to cover the picture. */
const WIPE_MS = 300;
const WATCH_MS = 20;
const PATIENCE_MS = 15_000;
/** How near a pose's time must be to show that a jump has landed. */
const LANDED_SECONDS = 0.5;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Plays the best recent event from two angles of the page's own camera, then goes back to live. */
export class InstantReplay {
  readonly #session: Session;
  readonly #transport: Transport;
  readonly #marks: Marks;
  readonly #camera: ReplayCamera;
  readonly #picture = find("#picture");
  #running: AbortController | undefined;

  constructor(session: Session, transport: Transport, marks: Marks, camera: ReplayCamera) {
    this.#session = session;
    this.#transport = transport;
    this.#marks = marks;
    this.#camera = camera;
    // The user takes over, with the picture as it is.
    transport.onMove(() => this.#running?.abort());
  }

  get running(): boolean {
    return this.#running !== undefined;
  }

  /** What it would show now. It is never something that the picture has yet to reach. */
  get event(): TimelineEvent | undefined {
    const earliest = this.#transport.span.end - (this.#session.description?.history ?? 0);
    const events = this.#marks.timeline?.events ?? [];
    return bestEvent(events, earliest + KEPT_SECONDS, this.#transport.place.time + WATCH_MS / 1000);
  }

  start(): void {
    const { event } = this;
    if (this.#running || this.#session.playback || !this.#transport.usable) {
      return;
    }
    if (!event || !this.#session.targets.some(({ name }) => name === event.subject)) {
      void showRefusal(this.#playPlainly(event));
      return;
    }
    const running = new AbortController();
    this.#running = running;
    const played = this.#play(event, running.signal).catch((error: unknown) => {
      if (!running.signal.aborted) {
        this.#camera.leave();
        throw error;
      }
    });
    void showRefusal(played).then(() => {
      this.#running = undefined;
      this.#picture.classList.remove("wiping");
      this.#title(undefined);
    });
  }

  async #playPlainly(event: TimelineEvent | undefined): Promise<void> {
    const { place, span } = this.#transport;
    const end = event?.time === undefined ? place.time : event.time + PLAIN.after;
    const time = Math.max(end - PLAIN.after - PLAIN.before, span.start);
    const change = { time, speed: PLAIN.speed, duration: end - time };
    const { client, chosen } = this.#session;
    if (chosen?.changeable) {
      await client.setPlayhead(chosen.name, change);
    } else {
      await this.#camera.standIn(() => client.setPlayhead(this.#camera.name, change));
    }
  }

  async #play(event: TimelineEvent, signal: AbortSignal): Promise<void> {
    const { time = 0 } = event;
    await this.#cover(signal);
    // The angles depend on where everyone was, which only a pose at that moment tells.
    this.#transport.release();
    this.#camera.leave();
    await this.#cut({ rig: "viewer", params: {}, from: 0, beats: [] }, time);
    const { targets } = await this.#landing(time, signal);
    const [subject, other] = [event.subject, event.other].map((name) =>
      targets.find((target) => target.name === name),
    );
    if (!subject) {
      throw new Error(`“${event.subject}” was not there at that moment.`);
    }
    this.#title(event);
    for (const angle of anglesOn(subject, other)) {
      await this.#cut(angle, time);
      await this.#landing(Math.max(time + angle.from, this.#transport.span.start), signal);
      this.#uncover();
      for (const beat of angle.beats) {
        await this.#playBeat(beat, time, signal);
      }
    }
    await this.#cover(signal);
    this.#camera.leave();
    await sleep(WIPE_MS);
  }

  /** Freezes the camera on an angle's first frame. */
  #cut({ rig, params, from }: Angle, eventTime: number): Promise<void> {
    const time = Math.max(eventTime + from, this.#transport.span.start);
    return this.#camera.show(rig, params, () =>
      this.#session.client.setPlayhead(this.#camera.name, { time, speed: 0 }),
    );
  }

  #landing(time: number, signal: AbortSignal): Promise<Pose> {
    return this.#until(signal, (pose) => Math.abs(pose.time - time) < LANDED_SECONDS);
  }

  async #playBeat(beat: Beat, eventTime: number, signal: AbortSignal): Promise<void> {
    const { client } = this.#session;
    await client.setPlayhead(this.#camera.name, { speed: beat.speed });
    let swung = 0;
    await this.#until(signal, ({ time }, seconds) => {
      if (beat.swing) {
        const controls = client.controls({ camera: this.#camera.name });
        controls.look(beat.swing * (seconds - swung));
        controls.send();
        swung = seconds;
      }
      return "hold" in beat ? seconds >= beat.hold : time >= eventTime + beat.until;
    });
  }

  /** Waits for a pose of the replay camera that passes, given the seconds that it has waited. */
  async #until(
    signal: AbortSignal,
    passes: (pose: Pose, seconds: number) => boolean,
  ): Promise<Pose> {
    const began = performance.now();
    while (performance.now() - began < PATIENCE_MS) {
      await sleep(WATCH_MS);
      if (this.#camera.home === undefined) {
        this.#running?.abort();
      }
      signal.throwIfAborted();
      const pose = this.#session.newest(this.#camera.name);
      if (pose && passes(pose, (performance.now() - began) / 1000)) {
        return pose;
      }
    }
    throw new Error("The replay stopped: its camera did not move as it was asked to.");
  }

  async #cover(signal: AbortSignal): Promise<void> {
    this.#picture.classList.add("wiping");
    await sleep(WIPE_MS);
    signal.throwIfAborted();
  }

  /** The picture is a buffer behind the stream, which the wipe's own delay covers. */
  #uncover(): void {
    this.#picture.classList.remove("wiping");
  }

  #title(event: TimelineEvent | undefined): void {
    find("#replay-title").hidden = !event;
    setText(find("#replay-title b"), event?.kind ?? "");
    setText(find("#replay-title span"), event?.subject ?? "");
  }
}
