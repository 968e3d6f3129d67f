import type { State } from "../../client";
import { find, setOptions, setText } from "../dom";
import { MAX_LISTED } from "../limits";
import type { ReplayCamera } from "../replay/replay-camera";
import type { Session } from "../session";

const STATE_NAMES: Record<State | "stale", string> = {
  connecting: "Connecting",
  connected: "Connected",
  stale: "No stream",
  lost: "Reconnecting",
  refused: "Refused",
  closed: "Closed",
};

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The pickers and the connection's state. It also keeps the address a link to this view. */
export function mountTopBar(session: Session, replayCamera: ReplayCamera): void {
  const rooms = find<HTMLSelectElement>("#room");
  const connection = find("#connection");
  rooms.addEventListener("change", () => {
    location.search = new URLSearchParams({ room: rooms.value }).toString();
  });
  const compare = find<HTMLSelectElement>("#compare");
  compare.addEventListener("change", () => session.choose(session.chosenName, compare.value));
  session.watch(() => {
    const { client, description, room, chosenName, comparedName } = session;
    setOptions(rooms, description?.rooms.slice(0, MAX_LISTED) ?? [], room);
    const others = session.otherCameras.map(({ name }) => name);
    setOptions(compare, ["", ...others.slice(0, MAX_LISTED)], comparedName, "nothing");
    const state = client.state === "connected" && client.stale ? "stale" : client.state;
    connection.dataset.state = state;
    setText(connection, STATE_NAMES[state]);
    if (!description) {
      setText(find("#summary"), "");
    } else {
      const { cameras, targets, tickRate } = description;
      const facts = [
        count(cameras.length, "camera"),
        count(targets.length, "target"),
        `${tickRate} Hz`,
      ];
      setText(find("#summary"), facts.join(" · "));
    }
    // The page's own cameras do not outlast it, so a link names the one that they stand for.
    const camera = session.rights.spectates
      ? session.lastingName
      : (replayCamera.home ?? chosenName);
    const link = Object.entries({
      room,
      camera,
      compare: session.compared?.own ? "" : comparedName,
    });
    const query = `?${new URLSearchParams(link.filter(([, value]) => value))}`;
    if (location.search !== query) {
      history.replaceState(null, "", query);
    }
    setText(find("title"), [chosenName, room, "camrig"].filter(Boolean).join(" · "));
  });
}
