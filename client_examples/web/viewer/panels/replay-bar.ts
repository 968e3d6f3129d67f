import { find, setOptions, setText } from "../dom";
import { abilitiesOf } from "../input/abilities";
import { onShortcut } from "../input/keys";
import { InstantReplay } from "../replay/instant-replay";
import type { Marks } from "../replay/marks";
import type { ReplayCamera } from "../replay/replay-camera";
import type { Place, Transport } from "../replay/transport";
import { eventInWords, speedInWords } from "../replay/words";
import type { Session } from "../session";
import { TimelineStrip } from "./timeline";

/** A log is only played forwards, and a live room cannot be outrun. */
const SPEEDS = {
  live: [-1, 0.1, 0.25, 0.5, 1],
  replay: [-1, 0.1, 0.25, 0.5, 1, 2, 4],
  log: [0.1, 0.25, 0.5, 1, 2, 4, 8, 16],
};
const SKIP_SECONDS = 2;
/** While the action runs, a mark this recent counts as the present one, and is passed over. */
const JUST_PASSED_SECONDS = 1;

/** A disabled button would drop the keyboard's focus, so the timeline takes it. */
function setDisabled(selector: string, disabled: boolean): void {
  const button = find<HTMLButtonElement>(selector);
  if (disabled && button === document.activeElement) {
    find("#timeline").focus();
  }
  button.disabled = disabled;
}

/** The controls round the timeline, their keys, and the state that shows over the picture. */
export class ReplayBar {
  readonly #session: Session;
  readonly #transport: Transport;
  readonly #camera: ReplayCamera;
  readonly #marks: Marks;
  readonly #strip: TimelineStrip;
  readonly #instant: InstantReplay;
  readonly #element = find("#replay-bar");
  readonly #speeds = find<HTMLSelectElement>("#replay-speed");

  constructor(session: Session, transport: Transport, camera: ReplayCamera, marks: Marks) {
    this.#session = session;
    this.#transport = transport;
    this.#camera = camera;
    this.#marks = marks;
    this.#strip = new TimelineStrip(session, transport, this.#marks);
    this.#instant = new InstantReplay(session, transport, this.#marks, camera);

    this.#on("#pause", ["Space"], () => transport.togglePause());
    this.#on("#step-back", ["Comma"], () => transport.step(-1), { repeats: true });
    this.#on("#step-on", ["Period"], () => transport.step(1), { repeats: true });
    this.#on("#mark-before", ["BracketLeft"], () => this.#goToMark(-1));
    this.#on("#mark-after", ["BracketRight"], () => this.#goToMark(1));
    this.#on("#zoom-in", [], () => this.#strip.zoom(1));
    this.#on("#zoom-out", [], () => this.#strip.zoom(-1));
    this.#on("#orbit", ["KeyO"], () => (camera.orbiting ? this.#leaveOrbit() : camera.orbit()));
    this.#on("#instant-replay", ["KeyR"], () => this.#instant.start());
    this.#on("#go-live", [], () => transport.move({ time: Infinity }));
    this.#on("#loop", [], () => transport.toggleLoop());
    onShortcut(["KeyL"], () => find(session.playback ? "#loop" : "#go-live").click());
    onShortcut(["Minus", "NumpadSubtract"], () => this.#changeSpeed(-1));
    onShortcut(["Equal", "NumpadAdd"], () => this.#changeSpeed(1));
    onShortcut(["ArrowLeft"], (key) => this.#skip(key, -SKIP_SECONDS), { repeats: true });
    onShortcut(["ArrowRight"], (key) => this.#skip(key, SKIP_SECONDS), { repeats: true });
    onShortcut(["Home"], (key) => this.#skip(key, -Infinity));
    onShortcut(["End"], (key) => this.#skip(key, Infinity));
    this.#speeds.addEventListener("change", () => {
      const speed = Number.parseFloat(this.#speeds.value.replace("−", "-"));
      transport.move({ speed, paused: false });
      // It would keep the keys.
      this.#speeds.blur();
    });
  }

  draw(): void {
    const { place, usable } = this.#transport;
    const { playback, chosen } = this.#session;
    this.#element.hidden = !usable;
    this.#showState(place);
    if (!usable) {
      return;
    }
    this.#strip.draw();
    setText(find("#replay-time"), place.mode === "live" ? "" : this.#strip.inWords(place.time));
    setOptions(this.#speeds, SPEEDS[place.mode].map(speedInWords), speedInWords(place.speed));
    find("#pause").ariaLabel = place.paused ? "Play" : "Pause";
    find("#loop").ariaPressed = String(playback?.loop ?? false);
    find("#orbit").ariaPressed = String(this.#camera.orbiting);
    setDisabled("#orbit", !chosen?.hasPose || this.#instant.running);
    setDisabled("#go-live", !this.#transport.canGoLive);
    setDisabled("#instant-replay", this.#instant.running);
    const instant = find("#instant-replay");
    const event = playback ? undefined : this.#instant.event;
    instant.title = event ? `See it again: ${eventInWords(event)}` : "See the last seconds again";
  }

  #showState({ mode, paused, speed }: Place): void {
    const stage = find("#stage");
    stage.dataset.mode = mode;
    stage.dataset.paused = String(paused);
    const present = this.#session.client.spectatorDelay > 0 ? "DELAYED" : "LIVE";
    setText(find("#replay-state"), mode === "live" ? present : "REPLAY");
    const pace = paused ? "paused" : speedInWords(speed);
    setText(find("#replay-badge"), mode === "live" ? "" : `REPLAY · ${pace}`);
  }

  #on(selector: string, keys: string[], action: () => void, options = { repeats: false }): void {
    const button = find<HTMLButtonElement>(selector);
    button.addEventListener("click", action);
    onShortcut(keys, () => this.#transport.usable && !button.disabled && action(), options);
  }

  #leaveOrbit(): void {
    // Makes the moment this page's own, so that it goes back with the picture.
    this.#transport.move({});
    this.#camera.leave();
  }

  #goToMark(direction: 1 | -1): void {
    const { time, paused } = this.#transport.place;
    const tick = 1 / this.#session.client.tickRate;
    const margin = direction < 0 && !paused ? JUST_PASSED_SECONDS : tick;
    const mark = this.#marks.beyond(time + direction * margin, direction);
    if (mark !== undefined) {
      this.#transport.move({ time: mark });
    }
  }

  #changeSpeed(direction: 1 | -1): void {
    const { mode, speed: now } = this.#transport.place;
    const beyond = SPEEDS[mode].filter((each) => direction * (each - now) > 0);
    const speed = beyond.at(direction > 0 ? 0 : -1);
    if (speed !== undefined) {
      this.#transport.move({ speed, paused: false });
    }
  }

  /** Where the arrows fly a camera or walk a target, they skip only on the timeline itself. */
  #skip({ code, target }: KeyboardEvent, seconds: number): void {
    const drives = code.startsWith("Arrow") && abilitiesOf(this.#session).move !== undefined;
    if (!drives || target === find("#timeline")) {
      this.#transport.move({ time: this.#transport.place.time + seconds });
    }
  }
}
