import { find } from "../dom";

/** For each axis, the keys that lower it and raise it. Codes are places, so any layout works. */
const AXES = {
  right: [
    ["KeyA", "ArrowLeft"],
    ["KeyD", "ArrowRight"],
  ],
  up: [["KeyQ"], ["KeyE"]],
  forward: [
    ["KeyS", "ArrowDown"],
    ["KeyW", "ArrowUp"],
  ],
  roll: [["KeyC"], ["KeyZ"]],
} as const;

const CODES = new Set<string>(Object.values(AXES).flat(2));

/** The form controls that have their own use for a key. A slider takes arrows, but not WASD. */
const ARROW_USERS = "input, select, dialog";
const LETTER_USERS = '[type="text"], [type="search"], select, dialog';
const SPACE_USERS = `${LETTER_USERS}, button, summary, [type="checkbox"]`;

function isForPage({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const others = code === "Space" ? SPACE_USERS : LETTER_USERS;
  const users = /^(Arrow|Home|End)/.test(code) ? ARROW_USERS : others;
  return !(ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(users)));
}

/** Acts on each press of any of these keys, unless it is meant for a form control. */
export function onShortcut(
  codes: string[],
  action: (key: KeyboardEvent) => void,
  { repeats = false } = {},
): void {
  addEventListener("keydown", (event) => {
    if (codes.includes(event.code) && isForPage(event)) {
      event.preventDefault();
      if (repeats || !event.repeat) {
        action(event);
      }
    }
  });
}

/** A button that was clicked would take the next Space. One reached by Tab still does. */
export function returnKeysAfterClicks(): void {
  addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element) {
      target.closest<HTMLElement>("button, summary")?.blur();
    }
  });
}

/** The timeline keeps the arrows while it has the focus. */
function drives(event: KeyboardEvent): boolean {
  const skips = event.code.startsWith("Arrow") && event.target === find("#timeline");
  return CODES.has(event.code) && isForPage(event) && !skips;
}

/** The driving keys that are down. Keys meant for a form control or a shortcut are left alone. */
export class Keys {
  readonly #down = new Set<string>();

  /** `wanted` says whether there is anything to drive. */
  constructor(wanted: () => boolean) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) {
        // macOS sends no keyup for a key that is let go while Command is down.
        this.#down.clear();
      } else if (drives(event) && wanted()) {
        event.preventDefault();
        this.#down.add(event.code);
      }
    });
    addEventListener("keyup", (event) => this.#down.delete(event.code));
    addEventListener("blur", () => this.#down.clear());
  }

  /** -1, 0 or 1. */
  axis(name: keyof typeof AXES): number {
    const held = (codes: readonly string[]): number =>
      Number(codes.some((code) => this.#down.has(code)));
    const [lower, raise] = AXES[name];
    return held(raise) - held(lower);
  }
}
