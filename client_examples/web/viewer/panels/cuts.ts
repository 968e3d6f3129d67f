import { CutReason, type Direction } from "../../client";
import { find, make, setText } from "../dom";
import { MAX_CUTS } from "../limits";
import type { Session } from "../session";

/** The camera that is shown, or else the director's own framing, which a camera may be named like. */
function cameraOf({ source, framing }: Direction): string {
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

function row(direction: Direction, session: Session): HTMLElement {
  const swatch = make("span", { class: "swatch" });
  swatch.style.color = session.camera(direction.source)?.colour ?? "var(--muted)";
  const kind = CutReason[direction.reason] ?? "";
  return make(
    "tr",
    { title: directionInWords(direction) },
    make("th", { scope: "row" }, swatch, cameraOf(direction)),
    make("td", {}, subjectsOf(direction)),
    make("td", {}, make("span", { "data-reason": kind }, reasonOf(direction))),
    make("td"),
  );
}

/** The chosen director's shots, newest first. It reads every tick, so no short one is missed. */
export function mountCuts(session: Session): void {
  const rows = find("#cuts tbody");
  let listed = "";
  let current: { since: number; words: string; length: Element } | undefined;
  session.watch(() => {
    const key = JSON.stringify([session.chosenName, session.client.state]);
    if (key !== listed) {
      listed = key;
      current = undefined;
      rows.replaceChildren();
    }
  });
  session.client.on("frame", ({ poses }) => {
    const pose = poses.find(({ camera }) => camera === session.chosenName);
    if (!pose?.direction) {
      return;
    }
    const { direction, time } = pose;
    const words = directionInWords(direction);
    if (direction.since !== current?.since || words !== current.words) {
      // A shot can change hands or subject while it lasts.
      if (direction.since === current?.since) {
        rows.firstElementChild?.remove();
      }
      const added = row(direction, session);
      rows.prepend(added);
      rows.children[MAX_CUTS]?.remove();
      current = { since: direction.since, words, length: find(":scope > :last-child", added) };
    }
    setText(current.length, `${Math.max(time - direction.since, 0).toFixed(1)} s`);
  });
}
