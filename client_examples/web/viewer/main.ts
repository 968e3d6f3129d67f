/** The camrig viewer. docs/viewer.md describes it. */

import { find, make, messageOf } from "./dom";
import { mountAddCamera } from "./panels/add-camera";
import { mountCameraList } from "./panels/camera-list";
import { mountCuts } from "./panels/cuts";
import { mountFeeds } from "./panels/feeds";
import { Inspector } from "./panels/inspector";
import { mountNotice } from "./panels/notice";
import { Switcher } from "./panels/switcher";
import { mountTopBar } from "./panels/top-bar";
import { Session } from "./session";
import { Stage } from "./stage";

function openSession(): Session {
  const query = new URLSearchParams(location.search);
  const socket = new URL("ws", location.href);
  socket.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  const [camera, compared] = [query.get("camera") ?? "", query.get("compare") ?? ""];
  return new Session(socket.href, query.get("room") || "main", camera, compared);
}

function animate(stage: Stage): void {
  requestAnimationFrame((milliseconds) => {
    animate(stage);
    stage.draw(milliseconds / 1000);
  });
}

for (const screen of document.querySelectorAll(".screen")) {
  screen.prepend(find<HTMLTemplateElement>("#screen").content.cloneNode(true));
}
find("#picture .view").append(find("#hint"), find("#stick"));
const session = openSession();
mountTopBar(session);
mountCameraList(session);
mountAddCamera(session);
mountFeeds(session);
mountNotice(session);
mountCuts(session);
new Switcher(session);
new Inspector(session);
try {
  animate(new Stage(session));
} catch (error) {
  // The settings still work without a picture.
  const text = `The picture needs WebGL 2, which this browser did not start. ${messageOf(error)}`;
  find("#screens").replaceChildren(make("p", { class: "error", role: "alert" }, text));
  find("#overview").hidden = true;
}
