// Collects cards from the camera and from photographs, and shows the colours and shapes found so far.

import { draw, el } from "/static/dom.js";
import { _ } from "/static/language.js";
import { sound } from "/static/sound.js";
import { awaitPicture, borrowCamera, offerPhotographs, part } from "./common.js";

const USUAL = 6;
const invitation = part("camera")?.textContent;
let camera = null;
let known = Infinity;

const withGaps = (samples) =>
  Array.from({ length: Math.max(USUAL, samples.length) }, (unused, index) => el("li", {}, samples[index] ?? el("span", { class: "sample missing" })));

function show({ cards, colors, shapes }) {
  const counts = { cards, colors: colors.length, shapes: shapes.length };
  draw("tally", counts, () => cards > 0 && _("Cards: {cards}. Colours: {colors}. Shapes: {shapes}.", counts));
  draw("colors", colors, () => withGaps(colors.map((swatch) => el("span", { class: "sample", style: `background: ${swatch}` }))));
  draw("shapes", shapes, () => withGaps(shapes.map((points) => el("svg", { class: "sample", viewBox: "-1.25 -1.25 2.5 2.5" }, el("polygon", { points })))));
  part("finish").hidden = !cards;
  if (cards > known) sound.play("done");
  known = cards;
}

function setCamera(borrowed) {
  camera = borrowed;
  part("camera").textContent = camera ? _("Stop looking") : invitation;
  part("camera").classList.toggle("primary", !camera);
}

part("camera")?.addEventListener("click", () => {
  camera?.close();
  setCamera(camera ? null : borrowCamera("/setup/learn/socket", show, () => setCamera(null)));
});
offerPhotographs("/setup/learn/photograph", { onState: show });
show(JSON.parse(part("lesson").dataset.state));
awaitPicture();
