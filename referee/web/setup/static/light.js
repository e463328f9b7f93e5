// Checks the light, through the camera or in a photograph.

import { draw, el } from "/static/dom.js";
import { _ } from "/static/language.js";
import { ask, awaitPicture, borrowCamera, complain, offerPhotographs, part } from "./common.js";

let camera = null;

function show(state) {
  if (!state.picture) return;
  const { problems, verdict, good, inks } = state;
  draw("findings", [problems, verdict], () => [
    verdict && el("h2", { class: good && "good" }, verdict),
    problems.map(({ title, advice }) => [el("h2", {}, title), el("p", {}, advice)]),
  ]);
  draw("inks", inks, () => inks.map(({ name, swatch }) => el("li", {}, el("span", { class: "sample", style: `background: ${swatch}` }), name)));
  part("marked").querySelector("img").src = state.picture;
  [part("marked").hidden, part("live").hidden] = [false, true];
  if (!part("save")) return;
  part("save").hidden = !state.can_save;
  part("save").classList.toggle("primary", good);
}

function giveBack() {
  camera?.close();
  if (part("camera")) [part("camera").hidden, part("save").hidden] = [false, true];
}

function borrow() {
  camera = borrowCamera("/setup/light/socket", show, giveBack);
  [part("camera").hidden, part("marked").hidden, part("live").hidden] = [true, true, false];
  draw("findings", null, () => el("h2", {}, _("Looking…")));
}

async function save() {
  try {
    await ask("/setup/light", { method: "POST" });
    location.assign("/setup/test");
  } catch (error) {
    complain(error.message);
  }
}

offerPhotographs("/setup/light/photograph", { onStart: giveBack, onState: show });
if (part("camera")) {
  [part("camera").onclick, part("save").onclick] = [borrow, save];
  if ("atOnce" in part("camera").dataset) borrow();
}
awaitPicture();
