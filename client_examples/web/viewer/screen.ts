import { PoseStatus } from "../client";
import type { Camera } from "./camera";
import { find, setText } from "./dom";
import { directionInWords } from "./panels/cuts";
import { showScorecard } from "./panels/scorecard";
import { subjectOf } from "./scene/framing";
import { hasAim } from "./scene/guides";
import { Picture } from "./scene/picture";
import { FramingRecord } from "./scene/record";
import type { Shot } from "./scene/shot";
import { World } from "./scene/world";
import type { Session } from "./session";

/** Faster than this, figures are a blur. */
const REWRITE_SECONDS = 0.2;

function warning({ sample, camera }: Shot): string {
  if (sample.status === PoseStatus.TARGET_LOST) {
    const subject = subjectOf(camera, sample);
    return subject ? `Target lost: ${subject}` : "Nothing to film";
  }
  if (sample.status === PoseStatus.HOLDING) {
    return camera.value("enabled") === false
      ? "Holding: not enabled"
      : "Holding: nothing new to follow";
  }
  return "";
}

/** One camera's picture and captions. It has a world of its own, at that camera's own instant. */
export class Screen {
  readonly world = new World();
  readonly #session: Session;
  readonly #element: HTMLElement;
  /** Made when it is first needed, because it costs a WebGL context. */
  #picture: Picture | undefined;
  #record = new FramingRecord();
  #writtenAt = -Infinity;
  readonly #guides: HTMLElement;

  constructor(element: HTMLElement, session: Session, camera: () => Camera | undefined) {
    this.#session = session;
    this.#element = element;
    this.#guides = find(".show-guides", element);
    this.#guides.addEventListener("click", () => {
      this.#guides.ariaPressed = String(this.#guides.ariaPressed !== "true");
    });
    session.client.on("frame", ({ tick, poses }) => {
      const shown = camera();
      const pose = poses.find((each) => each.camera === shown?.name);
      if (shown && pose) {
        this.#record.add(shown, pose, Number(tick) / session.client.tickRate);
      }
    });
    let recorded = "";
    session.watch(() => {
      // Compared records start together, so that they cover the same play.
      const key = JSON.stringify([session.chosenName, session.comparedName, session.flowing]);
      if (key !== recorded) {
        recorded = key;
        this.#record = new FramingRecord();
      }
      const shown = camera();
      element.hidden = !shown?.hasPose;
      element.style.setProperty("--aspect", String(shown?.aspect ?? 1));
      element.style.setProperty("--camera", shown?.colour ?? "");
      this.#guides.hidden = !shown || !hasAim(shown);
      setText(find("h2", element), shown?.name ?? "");
    });
  }

  /** The world must already be at the shot's instant. With no shot, it says that it has none. */
  draw(shot: Shot | undefined, now: number): void {
    this.#mark(shot);
    if (!shot) {
      return;
    }
    const comparing = this.#session.compared !== undefined;
    this.#picture ??= new Picture(find(".surface", this.#element));
    const zones = !this.#guides.hidden && this.#guides.ariaPressed === "true";
    const { direction } = shot.sample;
    setText(find(".direction", this.#element), direction ? directionInWords(direction) : "");
    this.#picture.draw(this.world, shot, zones, comparing ? this.#record : undefined);
    if (now - this.#writtenAt >= REWRITE_SECONDS) {
      this.#writtenAt = now;
      const { lag } = this.#record;
      const behind = lag === undefined || lag < 0.05 ? "live" : `${lag.toFixed(1)} s behind live`;
      setText(find(".lag", this.#element), this.#session.flowing ? behind : "last picture");
      setText(find(".warning", this.#element), warning(shot));
      if (comparing) {
        showScorecard(find(".scorecard", this.#element), shot.camera, this.#record);
      }
    }
  }

  #mark(shot: Shot | undefined): void {
    const attributes = {
      camera: shot?.camera.name,
      time: shot && String(shot.sample.time),
      position: shot && JSON.stringify(shot.position.toArray()),
      orientation: shot && JSON.stringify(shot.orientation.toArray()),
      fov: shot && String(shot.sample.fov),
      status: shot && PoseStatus[shot.sample.status],
    };
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined) {
        delete this.#element.dataset[name];
      } else {
        this.#element.dataset[name] = value;
      }
    }
  }
}
