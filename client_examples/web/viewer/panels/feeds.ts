import type { TargetInfo } from "../../client";
import { find, make, rebuild, setText } from "../dom";
import { MAX_LISTED } from "../limits";
import type { Session } from "../session";

const REPAIRS = {
  repeats: "Left out: they repeated a moving target's last position, or an earlier sample",
  outliers: "Left out: alone, and far off the path",
  teleports: "Jumps that were not flagged, but found",
  gaps: "Silences far longer than the feed's usual interval",
  reordered: "They came after a later sample, and were put in their place",
  dropped: "Left out: too late to place",
} as const;

const REPAIR_NAMES = Object.keys(REPAIRS) as (keyof typeof REPAIRS)[];

function repairs({ feed }: TargetInfo): number[] {
  return REPAIR_NAMES.map((name) => Number(feed?.[name] ?? 0));
}

function total(target: TargetInfo): number {
  return repairs(target).reduce((sum, count) => sum + count, 0);
}

function row(target: TargetInfo): HTMLElement {
  const cell = (count: number, kind: string): HTMLElement =>
    make("td", { class: count > 0 ? kind : "none" }, count.toLocaleString("en"));
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, target.name),
    cell(Number(target.feed?.samples ?? 0), ""),
    ...repairs(target).map((count) => cell(count, "repaired")),
  );
}

/** The "Feeds" button, and its table of what the room has done to each target's samples. */
export function mountFeeds(session: Session): void {
  const dialog = find<HTMLDialogElement>("#feeds-dialog");
  find("thead tr", dialog).append(
    ...REPAIR_NAMES.map((name) => make("th", { scope: "col", title: REPAIRS[name] }, name)),
  );
  const show = (): void => {
    const fed = session.targets.filter(({ feed }) => feed);
    const repaired = fed.reduce((sum, target) => sum + total(target), 0);
    find("#feeds").hidden = fed.length === 0;
    setText(find("#feeds b"), repaired > 0 ? repaired.toLocaleString("en") : "");
    if (dialog.open) {
      const worst = fed.sort((a, b) => total(b) - total(a)).slice(0, MAX_LISTED);
      const key = worst.map((each) => [each.name, String(each.feed?.samples), total(each)]);
      rebuild(find("tbody", dialog), key, () => worst.map(row));
    }
  };
  find("#feeds").addEventListener("click", () => {
    dialog.showModal();
    show();
  });
  session.watch(show);
}
