/** Small helpers for the page. Strings only ever become text nodes, never markup. */

type Tags = HTMLElementTagNameMap;

/** The element of index.html that a selector names. */
export function find<T extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): T {
  const found = within.querySelector<T>(selector);
  if (!found) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

export function make<Tag extends keyof Tags>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** Leaves equal text alone, so that a selection lasts and a screen reader does not repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

const shownKeys = new WeakMap<Element, string>();

/** Rebuilds the children only when `key` differs from last time, so that focus is not lost. */
export function rebuild(element: Element, key: unknown, build: () => (Node | string)[]): void {
  const text = JSON.stringify(key);
  if (shownKeys.get(element) !== text) {
    shownKeys.set(element, text);
    element.replaceChildren(...build());
  }
}

/** Offers `values`, and `chosen` even if it is not among them. The empty value reads `blank`. */
export function setOptions(
  select: HTMLSelectElement,
  values: string[],
  chosen: string,
  blank = "not set",
): void {
  const all = values.includes(chosen) ? values : [chosen, ...values];
  rebuild(select, all, () => all.map((value) => new Option(value || blank, value)));
  if (select.value !== chosen) {
    select.value = chosen;
  }
}

/** A cleared 2D context, measured in CSS pixels and as sharp as the screen. */
export function clearedContext(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D | null {
  const [across, down] = [
    Math.round(width * devicePixelRatio),
    Math.round(height * devicePixelRatio),
  ];
  if (canvas.width !== across || canvas.height !== down) {
    canvas.width = across;
    canvas.height = down;
  }
  const context = canvas.getContext("2d");
  context?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context?.clearRect(0, 0, width, height);
  return context;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Waits for an action of the desk under the picture, and says there why if it fails. */
export async function showRefusal(action: Promise<void>): Promise<void> {
  setText(find("#desk-error"), await action.then(() => "", messageOf));
}
