import { ErrorCode, ServerError } from "../../client";
import type { Camera } from "../camera";
import { find, make, rebuild } from "../dom";
import type { Session } from "../session";
import { askForToken, denialOf } from "./access";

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
    const kind = denialOf(client) ? "denied" : "refused";
    return { kind, title: "The server refused this viewer", text };
  }
  if (client.failure instanceof ServerError && client.failure.code !== ErrorCode.UNAVAILABLE) {
    return { kind: "lost", title: "Waiting to join", text: client.failure.message };
  }
  if (client.state === "lost") {
    const title = description ? "Connection lost" : "Cannot reach the server";
    return { kind: "lost", title, text: `Trying ${location.host} again every few seconds.` };
  }
  if (client.state === "connected" && client.stale) {
    const text = `The picture has stopped because ${client.staleCause}. It will carry on by itself.`;
    return { kind: "stale", title: "Waiting for the stream", text };
  }
  return description
    ? undefined
    : { kind: "connecting", title: "Connecting…", text: location.host };
}

/** As one word of a POSIX shell command. */
function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** For a role that cannot make the room's cameras, and may not be shown all of them. */
function onlookersNotice({ client, rights, cameras, chosenName }: Session): Notice {
  const delay = client.spectatorDelay;
  const absence =
    delay > 0
      ? `One that is new, or back after a restart, takes ${delay} s to appear.`
      : "An operator has yet to make one.";
  const text = [
    delay > 0 ? `Spectators get the cameras that are at least ${delay} s behind the action.` : "",
    cameras.length > 0 ? "Choose another from the list." : absence,
    rights.cameras > 0 ? "Or choose “Add camera” for one of your own." : "",
  ].join(" ");
  return cameras.length > 0
    ? { kind: "no-such-camera", title: `No camera named “${chosenName}” is on show`, text }
    : { kind: "no-cameras", title: "No cameras to watch yet", text };
}

function roomNotice(session: Session): Notice | undefined {
  const { room, cameras, targets, chosen, chosenName, compared, comparedName } = session;
  const noticeOf = session.playback ? playedCameraNotice : cameraNotice;
  if (!session.rights.operates && (cameras.length === 0 || !chosen)) {
    return onlookersNotice(session);
  }
  if (session.playback && cameras.length === 0) {
    const text = "Move along the timeline, or choose “Add camera” to film the recorded action.";
    return { kind: "no-cameras", title: "The log has no cameras at this time", text };
  }
  if (cameras.length === 0 && targets.length === 0) {
    const server = `${location.protocol === "https:" ? "tls://" : ""}${location.host}`;
    const options = `--server ${shellWord(server)} --room ${shellWord(room)}`;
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
  const notice =
    noticeOf(chosen, chosenName) ?? (comparedName ? noticeOf(compared, comparedName) : undefined);
  const delay = session.client.spectatorDelay;
  return notice?.kind === "no-pose" && delay > 0
    ? { ...notice, text: `${notice.text} The action reaches spectators ${delay} s late.` }
    : notice;
}

/** A log's cameras come and go as it plays. */
function playedCameraNotice(camera: Camera | undefined, name: string): Notice | undefined {
  const notice = cameraNotice(camera, name);
  if (!notice || camera?.recorded === false) {
    return notice;
  }
  const text = "Move along the timeline, or choose another camera.";
  return { ...notice, title: `The log has no picture from “${name}” at this time`, text };
}

function cameraNotice(camera: Camera | undefined, name: string): Notice | undefined {
  if (!camera) {
    const text = "It will show as soon as it is made. Or choose another from the list.";
    return { kind: "no-such-camera", title: `No camera is named “${name}”`, text };
  }
  if (!camera.hasPose) {
    const waiting = camera.target
      ? `It is waiting for its target, “${camera.target}”.`
      : "It is waiting for something to show.";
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
    find("#stage").classList.toggle("stale", !session.flowing);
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
    ...(kind === "denied" ? [tokenButton()] : []),
  ];
}

function tokenButton(): HTMLElement {
  const button = make("button", { type: "button", class: "primary" }, "Enter a token");
  button.addEventListener("click", askForToken);
  return button;
}
