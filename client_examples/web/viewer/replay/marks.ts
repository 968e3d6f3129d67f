import type { Cut, Timeline } from "../../client";
import type { Camera } from "../camera";
import type { Session } from "../session";
import type { ReplayCamera } from "./replay-camera";

const LIVE_POLL_MS = 1000;

/** Keeps the room's timeline, with the cuts of the camera that the user chose. */
export class Marks {
  /** A new object whenever it has been fetched. */
  timeline: Timeline | undefined;
  readonly #session: Session;
  readonly #replayCamera: ReplayCamera;
  #wanted = "";
  #fetched = "";
  #fetching = false;

  constructor(session: Session, replayCamera: ReplayCamera) {
    this.#session = session;
    this.#replayCamera = replayCamera;
    session.watch(() => {
      const { client, description } = session;
      const ready = session.flowing && description !== undefined;
      this.#wanted = ready ? JSON.stringify([client.id, this.camera?.name]) : "";
      if (!ready) {
        this.#fetched = "";
      } else if (this.#wanted !== this.#fetched) {
        void this.#fetch();
      }
    });
    // A log's timeline does not change, and can be long.
    setInterval(() => this.#wanted && !session.playback && this.#fetch(), LIVE_POLL_MS);
  }

  get camera(): Camera | undefined {
    return this.#replayCamera.programme;
  }

  /** Nothing while those of a newly chosen camera are being fetched. */
  get cuts(): Cut[] | undefined {
    return this.#fetched === this.#wanted ? this.timeline?.cuts : undefined;
  }

  /** The time of the nearest cut or event after `time`, or with a `direction` of -1, before it. */
  beyond(time: number, direction: 1 | -1): number | undefined {
    const { cuts = [], events = [] } = this.timeline ?? {};
    const nearest = [...cuts, ...events]
      .map((mark) => direction * ((mark.time ?? 0) - time))
      .reduce((least, away) => (away > 0 ? Math.min(least, away) : least), Infinity);
    return nearest < Infinity ? time + direction * nearest : undefined;
  }

  async #fetch(): Promise<void> {
    if (this.#fetching) {
      return;
    }
    const wanted = this.#wanted;
    this.#fetching = true;
    try {
      this.timeline = await this.#session.client.getTimeline(this.camera?.name);
      this.#fetched = wanted;
    } catch {
      // The camera, the connection or the stream has gone. The page says so, and this is asked again.
    } finally {
      this.#fetching = false;
    }
  }
}
