import { type Cut, CutReason, type Direction } from "../../client";
import { find, make, setText } from "../dom";
import { MAX_CUTS } from "../limits";
import type { Marks } from "../replay/marks";
import type { ReplayCamera } from "../replay/replay-camera";
import type { Session } from "../session";

/** The camera that is shown, or else the director's own framing, which a camera may be named like. */
export function cameraOf({ source, framing }: Direction): string {
  return source || `own ${framing.replaceAll("_", " ")}`;
}

function subjectsOf({ subject, other }: Direction): string {
  return [subject, other].filter(Boolean).join(", ");
}

function reasonOf({ reason, event }: Direction): string {
  return event ? `event: ${event}` : (CutReason[reason] ?? "").toLowerCase().replaceAll("_", " ");
}

/** A director's shot in a few words. */
export function directionInWords(direction: Direction): string {
  return [cameraOf, subjectsOf, reasonOf]
    .map((part) => part(direction))
    .filter(Boolean)
    .join(" · ");
}

interface Held {
  direction: Direction;
  until: number;
}

function lengthOf({ direction, until }: Held): string {
  return `${Math.max(until - direction.since, 0).toFixed(1)} s`;
}

function row(shot: Held, colour: string): HTMLElement {
  const { direction } = shot;
  const swatch = make("span", { class: "swatch" });
  swatch.style.color = colour;
  const kind = CutReason[direction.reason] ?? "";
  return make(
    "tr",
    { title: directionInWords(direction) },
    make("th", { scope: "row" }, swatch, cameraOf(direction)),
    make("td", {}, subjectsOf(direction)),
    make("td", {}, make("span", { "data-reason": kind }, reasonOf(direction))),
    make("td", {}, lengthOf(shot)),
  );
}

/**
 * The shots before `since`, newest first. The timeline has those that the page did not see. It can
 * be a second old, and has none of a guest's, so those that the page saw follow it.
 */
function shotsBefore(since: number, cuts: Cut[], seen: Held[]): Held[] {
  const marked = cuts
    .flatMap(({ direction }) => (direction && direction.since < since ? [direction] : []))
    .slice(-MAX_CUTS);
  const later = seen.filter(
    ({ direction }) => direction.since > (marked.at(-1)?.since ?? -Infinity),
  );
  const end = later[0]?.direction.since ?? since;
  const earlier = marked.map((direction, i) => ({ direction, until: marked[i + 1]?.since ?? end }));
  return [...earlier, ...later].reverse().slice(0, MAX_CUTS - 1);
}

/** The chosen director's shots, newest first. It reads every tick, so no short one is missed. */
export function mountCuts(session: Session, replayCamera: ReplayCamera, marks: Marks): void {
  const rows = find("#cuts tbody");
  let listed = "";
  let seen: Held[] = [];
  let written: unknown[] = [];
  session.watch(() => {
    const key = JSON.stringify([marks.camera?.name, session.client.state]);
    if (key !== listed) {
      [listed, seen, written] = [key, [], []];
      rows.replaceChildren();
    }
  });
  const colourOf = ({ direction }: Held): string =>
    (session.camera(direction.source) ?? marks.camera)?.colour ?? "";
  session.client.on("frame", () => {
    const pose = replayCamera.programmePose;
    // The list is of what went out, and a replay is no part of that.
    if (!pose?.direction || pose.replay) {
      return;
    }
    const { since } = pose.direction;
    const current = { direction: pose.direction, until: pose.time };
    // A shot can change hands or subject while it lasts, and a log can be wound back.
    const before = seen.filter(({ direction }) => direction.since < since).slice(-MAX_CUTS);
    seen = [...before, current];
    const key = [
      since,
      directionInWords(pose.direction),
      marks.cuts?.length,
      marks.cuts?.at(-1)?.time,
    ];
    if (key.some((part, i) => part !== written[i])) {
      written = key;
      const shots = [current, ...shotsBefore(since, marks.cuts ?? [], before)];
      rows.replaceChildren(...shots.map((shot) => row(shot, colourOf(shot))));
    }
    setText(find("tr > :last-child", rows), lengthOf(current));
  });
}
