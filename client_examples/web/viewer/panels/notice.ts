import type { Camera } from "../camera";
import { find, make, rebuild } from "../dom";
import type { Session } from "../session";

interface Notice {
  /** Shown as `data-kind`. */
  kind: string;
  title: string;
  text: string;
  commands?: string[];
}

function connectionNotice({ client, description }: Session): Notice | undefined {
  if (client.state === "refused") {
    const text = client.failure?.message ?? "";
    return { kind: "refused", title: "The server refused this viewer", text };
  }
  if (client.state === "lost") {
    const title = description ? "Connection lost" : "Cannot reach the server";
    return { kind: "lost", title, text: `Trying ${location.host} again every few seconds.` };
  }
  return description
    ? undefined
    : { kind: "connecting", title: "Connecting…", text: location.host };
}

/** As one word of a POSIX shell command. */
function shellWord(text: string): string {
  return /^[\w.:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function roomNotice(session: Session): Notice | undefined {
  const { room, cameras, targets, chosen, chosenName, compared, comparedName } = session;
  if (cameras.length === 0 && targets.length === 0) {
    const options = `--server ${shellWord(location.host)} --room ${shellWord(room)}`;
    return {
      kind: "empty",
      title: "This room is empty",
      text: "Feed it some targets and add a camera, or stop the server and run the demo.",
      commands: [`camrig feed tracks.csv --loop \\\n  ${options}`, "camrig demo"],
    };
  }
  if (cameras.length === 0) {
    const text = "Targets are arriving. Choose “Add camera” to film one.";
    return { kind: "no-cameras", title: "No cameras yet", text };
  }
  return (
    cameraNotice(chosen, chosenName) ??
    (comparedName ? cameraNotice(compared, comparedName) : undefined)
  );
}

function cameraNotice(camera: Camera | undefined, name: string): Notice | undefined {
  if (!camera) {
    const text = "It will show as soon as it is made. Or choose another from the list.";
    return { kind: "no-such-camera", title: `No camera is named “${name}”`, text };
  }
  if (!camera.hasPose) {
    const waiting = camera.target ? `It is waiting for its target, “${camera.target}”.` : "";
    const text = camera.value("enabled") === false ? "It is not enabled." : waiting;
    return { kind: "no-pose", title: `“${name}” has no pose yet`, text };
  }
  return undefined;
}

/** Says why there is no live picture, and what to do about it. */
export function mountNotice(session: Session): void {
  const element = find("#notice");
  session.watch(() => {
    const notice = connectionNotice(session) ?? roomNotice(session);
    find("#stage").classList.toggle("stale", session.client.state !== "connected");
    element.hidden = !notice;
    element.dataset.kind = notice?.kind ?? "";
    rebuild(element, notice ?? null, () => (notice ? content(notice) : []));
  });
}

function content({ kind, title, text, commands = [] }: Notice): HTMLElement[] {
  return [
    make("h2", {}, title),
    make("p", {}, text),
    ...commands.map((command) => make("pre", {}, command)),
    ...(kind === "refused" ? [make("a", { href: "?room=main" }, "Try the main room")] : []),
  ];
}
