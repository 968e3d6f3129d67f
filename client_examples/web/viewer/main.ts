/** The camrig viewer. docs/viewer.md describes it. */

import { find, make, messageOf } from "./dom";
import { returnKeysAfterClicks } from "./input/keys";
import { mountAccess } from "./panels/access";
import { mountAddCamera } from "./panels/add-camera";
import { mountCameraList } from "./panels/camera-list";
import { mountCuts } from "./panels/cuts";
import { mountFeeds } from "./panels/feeds";
import { Inspector } from "./panels/inspector";
import { mountNotice } from "./panels/notice";
import { ReplayBar } from "./panels/replay-bar";
import { Switcher } from "./panels/switcher";
import { mountTopBar } from "./panels/top-bar";
import { Marks } from "./replay/marks";
import { ReplayCamera } from "./replay/replay-camera";
import { Transport } from "./replay/transport";
import { Session } from "./session";
import { Stage } from "./stage";
import { storedToken, storeToken, takeTokenFromAddress } from "./token";

function openSession(): Session {
  const token = takeTokenFromAddress() ?? storedToken();
  storeToken(token);
  const query = new URLSearchParams(location.search);
  const socket = new URL("ws", location.href);
  socket.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  const [camera, compared] = [query.get("camera") ?? "", query.get("compare") ?? ""];
  return new Session(socket.href, token, query.get("room") || "main", camera, compared);
}

function animate(part: { draw(now: number): void }): void {
  requestAnimationFrame((milliseconds) => {
    animate(part);
    part.draw(milliseconds / 1000);
  });
}

for (const screen of document.querySelectorAll(".screen")) {
  screen.prepend(find<HTMLTemplateElement>("#screen").content.cloneNode(true));
}
find("#picture .view").append(find("#hint"), find("#stick"), find("#replay-title"), find("#wipe"));
find("#picture h2").after(find("#replay-badge"));
returnKeysAfterClicks();
const session = openSession();
const transport = new Transport(session);
const replayCamera = new ReplayCamera(session, transport);
const marks = new Marks(session, replayCamera);
mountTopBar(session, replayCamera);
mountAccess(session);
mountCameraList(session);
mountAddCamera(session);
mountFeeds(session);
mountNotice(session);
mountCuts(session, replayCamera, marks);
new Switcher(session, replayCamera);
new Inspector(session);
animate(new ReplayBar(session, transport, replayCamera, marks));
try {
  animate(new Stage(session, transport, replayCamera));
} catch (error) {
  // The settings still work without a picture.
  const text = `The picture needs WebGL 2, which this browser did not start. ${messageOf(error)}`;
  find("#screens").replaceChildren(make("p", { class: "error", role: "alert" }, text));
  find("#overview").hidden = true;
}
