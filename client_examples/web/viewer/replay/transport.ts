import { MathUtils } from "three";
import type { Pose } from "../../client";
import type { Camera } from "../camera";
import { showRefusal } from "../dom";
import type { Session } from "../session";

/** What the picture shows. Times are as `Pose.time`. */
export interface Place {
  mode: "live" | "replay" | "log";
  time: number;
  paused: boolean;
  /** What it runs at, or will when it is no longer paused. */
  speed: number;
}

/** A change of place. A time at or past the end of a live room's history is live. */
export type Move = Partial<Omit<Place, "mode">>;

export interface Span {
  start: number;
  end: number;
}

/** After a reply, the stream takes this long to show what was asked for. */
const SETTLE_MS = 250;

/**
 * Moves the picture in time: by the chosen camera's playhead in a live room, and by the room's
 * playback in one that plays a log. A moment that this page went to follows it to other cameras.
 *
 * A spectator cannot move the room's cameras. It gets a stand-in, which the moment follows.
 */
export class Transport {
  readonly #session: Session;
  #camera: Camera | undefined;
  #pose: Pose | undefined;
  /** The camera's, which is kept while a log is at a time that does not have the camera. */
  #lag = 0;
  /** What has been asked for and is not yet in the stream. Quick presses of a key add up by it. */
  #expected: Partial<Place> = {};
  #unanswered = 0;
  #settling: ReturnType<typeof setTimeout> | undefined;
  /** Of a live room's replay. A frozen pose does not tell it. */
  #speed = 1;
  /** Whether the present replay or pause is this page's doing, and not another client's. */
  #ours = false;
  #scrubbedTo: number | undefined;
  readonly #listeners: (() => void)[] = [];
  #askForStandIn = (): void => {};

  constructor(session: Session) {
    this.#session = session;
    session.watch(() => this.#follow(session.chosen));
    session.client.on("frame", ({ poses }) => {
      this.#see(poses.find(({ camera }) => camera === this.#camera?.name) ?? this.#pose);
    });
    // Or the camera would stay frozen for everyone else who watches it.
    addEventListener("pagehide", () => this.release());
  }

  get place(): Place {
    const { playback } = this.#session;
    const pose = this.#pose;
    let place: Place = { mode: "live", time: this.span.end, paused: false, speed: 1 };
    if (playback) {
      // A replay that was recorded is at some other time than the log.
      const time = pose && !pose.replay ? pose.time : playback.time - this.#lag;
      place = { mode: "log", time, paused: playback.paused, speed: playback.speed };
    } else if (pose?.replay) {
      place = { mode: "replay", time: pose.time, paused: pose.rate === 0, speed: this.#speed };
    }
    return { ...place, ...this.#expected };
  }

  /** What the chosen camera can show. It ends before the room does, by its delay and foresight. */
  get span(): Span {
    const { playback, description, roomTime } = this.#session;
    const end = Math.max((playback?.end ?? roomTime) - this.#lag, 0);
    const start = playback ? playback.start - this.#lag : end - (description?.history ?? 0);
    return { start: Math.max(start, 0), end };
  }

  /** Whether there is anything to move. */
  get usable(): boolean {
    const { playback, description, rights } = this.#session;
    if (playback) {
      return rights.operates;
    }
    return rights.cameras > 0 && this.#pose !== undefined && Boolean(description?.history);
  }

  /** False while it is live, or in an operator's replay that this page can only watch. */
  get canGoLive(): boolean {
    return this.place.mode !== "live" && (this.#ours || this.#camera?.changeable === true);
  }

  /** `ask` must choose a camera that can be moved, or else call `release`. */
  onStandInNeeded(ask: () => void): void {
    this.#askForStandIn = ask;
  }

  /** Calls the listener just before each move that the user makes. */
  onMove(listener: () => void): void {
    this.#listeners.push(listener);
  }

  move(move: Move): void {
    this.#scrubbedTo = undefined;
    if (!this.usable) {
      return;
    }
    this.#announce();
    if (this.#session.playback) {
      this.#moveLog(move);
    } else if ((move.time ?? -Infinity) >= this.span.end) {
      this.#goLive();
    } else {
      this.#movePlayhead(move);
    }
  }

  /** Pauses at `time`. Of the calls that come while the server is busy, only the last is sent. */
  scrub(time: number): void {
    if (this.#unanswered > 0) {
      this.#scrubbedTo = time;
      this.#expected.time = MathUtils.clamp(time, this.span.start, this.span.end);
    } else {
      this.move({ time, paused: true });
    }
  }

  /** Sends where the scrub ended, if that is still to go, and plays on from there if asked to. */
  endScrub(resume: boolean): void {
    const time = this.#scrubbedTo;
    this.move(time === undefined ? { paused: !resume } : { time, paused: !resume });
  }

  /** Pauses, and moves by this many ticks. */
  step(ticks: number): void {
    const { playback, client } = this.#session;
    if (playback) {
      this.#ours = true;
      this.#send({ paused: true }, this.#session.setPlayback({ step: ticks }));
    } else {
      this.move({ time: this.place.time + ticks / client.tickRate, paused: true });
    }
  }

  /** At the end of a log, it plays from the start. */
  togglePause(): void {
    const { playback } = this.#session;
    const paused = !this.place.paused;
    const ended = playback && !paused && playback.time >= playback.end;
    this.move(ended ? { paused, time: -Infinity } : { paused });
  }

  toggleLoop(): void {
    const { playback } = this.#session;
    if (playback) {
      this.#send({}, this.#session.setPlayback({ loop: !playback.loop }));
    }
  }

  /** Ends a live room's replay if this page began it. */
  release(): void {
    if (this.#ours && !this.#session.playback) {
      this.#goLive();
    }
  }

  get #awaitsStandIn(): boolean {
    return this.#ours && !this.#session.playback && this.#camera?.changeable === false;
  }

  #announce(): void {
    for (const listener of this.#listeners) {
      listener();
    }
  }

  #see(pose: Pose | undefined): void {
    this.#pose = pose;
    if (Object.keys(this.#expected).length === 0) {
      this.#ours &&= this.#session.playback?.paused ?? pose?.replay ?? false;
      this.#speed = pose?.replay ? pose.rate || this.#speed : 1;
    }
  }

  #follow(camera: Camera | undefined): void {
    const [left, { time, paused, speed }] = [this.#camera, this.place];
    const changed = camera?.name !== left?.name;
    const carried = changed && this.#ours && left !== undefined && camera !== undefined;
    if (changed && this.#ours && left && this.#session.camera(left.name)) {
      this.release();
    }
    this.#camera = camera;
    this.#lag = camera?.lag ?? this.#lag;
    if (changed) {
      this.#expected = {};
      this.#ours = false;
    }
    if (changed || !camera?.hasPose || !this.#pose) {
      this.#see(camera?.described);
    }
    if (carried && this.#session.playback) {
      if (paused) {
        this.#moveLog({ time, paused });
      }
    } else if (carried && time < this.span.end) {
      this.#movePlayhead({ time, paused, speed });
    }
  }

  #moveLog({ time, ...rest }: Move): void {
    const { playback, client } = this.#session;
    const { start = 0, end = 0 } = playback ?? {};
    // A quarter of a tick more, so that no rounding gives the tick before.
    const wanted = Math.max(time ?? 0, this.span.start) + this.#lag + 0.25 / client.tickRate;
    const logTime = MathUtils.clamp(wanted, start, end);
    this.#ours = true;
    this.#send(
      time === undefined ? rest : { ...rest, time: logTime - this.#lag },
      this.#session.setPlayback(time === undefined ? rest : { ...rest, time: logTime }),
    );
  }

  #movePlayhead(move: Move): void {
    const { paused, speed } = { ...this.place, ...move };
    const time = move.time === undefined ? undefined : Math.max(move.time, this.span.start);
    this.#speed = speed;
    this.#ours = true;
    const expected = { mode: "replay", paused, speed, time: time ?? this.place.time } as const;
    if (this.#camera?.changeable) {
      const change = { time, speed: paused ? 0 : speed };
      this.#send(expected, this.#session.client.setPlayhead(this.#camera.name, change));
    } else {
      this.#expected = expected;
      clearTimeout(this.#settling);
      // Later, since a stand-in for the last camera may be about to go.
      queueMicrotask(this.#askForStandIn);
    }
  }

  #goLive(): void {
    this.#ours = false;
    this.#speed = 1;
    this.#expected = {};
    if (this.#camera?.changeable) {
      const sent = this.#session.client.goLive(this.#camera.name);
      this.#send({ mode: "live", paused: false, speed: 1 }, sent);
    }
  }

  #send(expected: Partial<Place>, request: Promise<void>): void {
    Object.assign(this.#expected, expected);
    clearTimeout(this.#settling);
    this.#unanswered++;
    void showRefusal(request).then(() => {
      if (--this.#unanswered > 0 || this.#awaitsStandIn) {
        return;
      }
      if (this.#scrubbedTo === undefined) {
        this.#settling = setTimeout(() => {
          this.#expected = {};
        }, SETTLE_MS);
      } else {
        this.scrub(this.#scrubbedTo);
      }
    });
  }
}
