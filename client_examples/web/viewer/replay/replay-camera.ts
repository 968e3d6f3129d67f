import { MathUtils, Vector3 } from "three";
import type { Params, Pose, TargetPose } from "../../client";
import type { Camera } from "../camera";
import { showRefusal } from "../dom";
import { pointOfInterest, subjectOf } from "../scene/framing";
import type { Session } from "../session";
import type { Transport } from "./transport";

const FIRST_POSE = { tries: 40, everyMs: 25 };
const ORBIT_METRES = { least: 3, withoutSubject: 10 };
const CHEST_METRES = 1.1;

/** Where on a target an orbit is centred. The viewer draws all but balls as people. */
export function centreOf(target: string): number[] {
  return [0, target.toLowerCase().includes("ball") ? 0 : CHEST_METRES, 0];
}

/** The `azimuth` and `elevation` of a camera at the end of this arm. */
export function anglesOf(arm: Vector3): { azimuth: number; elevation: number } {
  return {
    azimuth: MathUtils.radToDeg(Math.atan2(arm.x, arm.z)),
    elevation: MathUtils.radToDeg(Math.atan2(arm.y, Math.hypot(arm.x, arm.z))),
  };
}

/** The target that is nearest to the middle of the picture, if any is about in it. */
function mostCentral({ targets, fov }: Pose, eye: Vector3, ahead: Vector3): TargetPose | undefined {
  const away = ({ position }: TargetPose): number =>
    ahead.angleTo(new Vector3().fromArray(position).sub(eye));
  const seen = targets.filter((target) => away(target) < MathUtils.degToRad(fov));
  return seen.sort((a, b) => away(a) - away(b))[0];
}

/** For a `viewer` rig that starts where the chosen camera is, and turns about its subject. */
function orbitFromPresentView({ chosen, client }: Session): Params | undefined {
  const pose = chosen && client.newest(chosen.name);
  if (!chosen || !pose) {
    return undefined;
  }
  const eye = new Vector3().fromArray(pose.position);
  const [x = 0, y = 0, z = 0, w = 1] = pose.orientation;
  const ahead = new Vector3(0, 0, -ORBIT_METRES.withoutSubject).applyQuaternion({ x, y, z, w });
  const point = pointOfInterest(chosen, pose);
  // A shot of a kill outlasts its subject, and a free camera has none.
  const named = (wanted?: string): TargetPose | undefined =>
    pose.targets.find(({ name }) => name === wanted);
  const subject =
    named(subjectOf(chosen, pose)) ??
    named(pose.direction?.other) ??
    (point ? undefined : mostCentral(pose, eye, ahead));
  const pivot = subject ? centreOf(subject.name) : (point ?? ahead.add(eye)).toArray();
  const arm = eye.sub(new Vector3().fromArray(pivot));
  arm.sub(new Vector3().fromArray(subject?.position ?? [0, 0, 0]));
  const angles = anglesOf(arm);
  return {
    ...angles,
    target: subject?.name ?? null,
    pivot,
    distance: Math.max(arm.length(), ORBIT_METRES.least),
    min_elevation: Math.min(angles.elevation, 0),
    "lens.fov": pose.fov,
  };
}

/** The chosen camera, or a director's source on air, if this page could have one like it. */
function copyable(session: Session): Camera | undefined {
  const source = session.newest(session.chosenName)?.direction?.source;
  const camera = session.chosen?.directs ? session.camera(source ?? "") : session.chosen;
  return camera && session.rights.mayUse(camera.rig) ? camera : undefined;
}

/**
 * A camera of this page's own, for angles on a replay that disturb nobody's shot. It is in the
 * room only while it is chosen, and at the end of a replay the page goes back to where it was.
 */
export class ReplayCamera {
  /** "" while there is none. */
  name = "";
  /** The camera that it stands in for. Nothing unless it is shown. */
  home: string | undefined;
  /** It was asked for as an orbit, and is not a stand-in or an angle of an instant replay. */
  orbiting = false;
  readonly #session: Session;
  readonly #transport: Transport;
  #params: Params = {};

  constructor(session: Session, transport: Transport) {
    this.#session = session;
    this.#transport = transport;
    session.watch(() => {
      if (this.home !== undefined && session.chosenName !== this.name) {
        this.#remove();
      } else if (this.home !== undefined && !session.chosen) {
        this.leave();
      }
    });
    session.client.on("frame", () => {
      if (this.home !== undefined && transport.place.mode === "live") {
        this.leave();
      }
    });
    transport.onStandInNeeded(() => void showRefusal(this.standIn()));
    addEventListener("pagehide", () => this.#remove());
  }

  /** The camera that the user chose, even while this one stands in for it. */
  get programme(): Camera | undefined {
    return this.#session.camera(this.home ?? this.#session.chosenName);
  }

  get programmePose(): Pose | undefined {
    const session = this.#session;
    return this.home === undefined
      ? session.newest(session.chosenName)
      : session.others.newest(this.home);
  }

  /** Freezes the action, and swaps the chosen camera for one that can be dragged round it. */
  orbit(): void {
    const params = orbitFromPresentView(this.#session);
    if (params && !this.orbiting) {
      this.orbiting = true;
      this.#transport.move({ paused: true });
      void showRefusal(this.show("viewer", params));
    }
  }

  /** Cuts to a new shot, making the camera if need be. `prepare` runs before it is first shown. */
  async show(rig: string, params: Params, prepare = async (): Promise<void> => {}): Promise<void> {
    const session = this.#session;
    const taken = session.rigs.find(({ name }) => name === rig)?.parameters ?? [];
    const defaults = taken.flatMap(({ name }) => (name in this.#params ? [[name, null]] : []));
    // It trails the room as the programme does, so the timeline stays put and spoils nothing.
    const delay = Math.max(
      (this.programme?.lag ?? 0) - Number(params.foresight ?? 0),
      session.rights.leastDelay,
    );
    const all = { ...Object.fromEntries(defaults), ...params, delay };
    const change = { rig, params: all, cut: true };
    this.name ||= session.unusedName("replay");
    this.#params = params;
    const { name } = this;
    try {
      await Promise.all([session.client.setCamera(this.name, change), prepare()]);
      if (this.home === undefined) {
        await this.#firstPose(name);
      }
      // Meanwhile it may have been left, or shown by another call.
      if (this.home === undefined && this.name === name) {
        this.home = session.chosenName;
        session.choose(this.name);
      }
    } catch (error) {
      if (!session.chosen?.changeable) {
        this.#transport.release();
      }
      this.leave();
      throw error;
    }
  }

  leave(): void {
    if (this.home !== undefined) {
      this.#session.choose(this.home);
    }
    this.#remove();
  }

  /** Shows a camera like the chosen one, or else an orbit of its subject from the same place. */
  async standIn(prepare?: () => Promise<void>): Promise<void> {
    if (this.name) {
      return;
    }
    const original = copyable(this.#session);
    const params = original ? { ...original.params } : orbitFromPresentView(this.#session);
    if (!params) {
      this.#transport.release();
      return;
    }
    if (original) {
      // More would put it further behind than the camera that it stands in for.
      const spare = Math.max((this.programme?.lag ?? 0) - this.#session.rights.leastDelay, 0);
      params.foresight = Math.min(original.number("foresight") ?? 0, spare);
    }
    await this.show(original?.rig.name ?? "viewer", params, prepare);
  }

  async #firstPose(name: string): Promise<void> {
    for (let tries = 0; tries < FIRST_POSE.tries; tries++) {
      await new Promise((resolve) => setTimeout(resolve, FIRST_POSE.everyMs));
      await this.#session.refresh();
      if (this.name !== name || this.#session.camera(name)?.hasPose) {
        return;
      }
    }
    throw new Error("There is nothing to film at that moment.");
  }

  #remove(): void {
    const { name } = this;
    [this.name, this.home, this.#params] = ["", undefined, {}];
    this.orbiting = false;
    if (name) {
      // It may be gone already, or the server may be.
      const removed = this.#session.client.removeCamera(name).catch(() => undefined);
      void removed.then(() => this.#session.refresh());
    }
  }
}
