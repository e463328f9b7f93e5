// "Test my table": says what to do and what was seen, and ends with a verdict.

import { el } from "/static/dom.js";
import { _ } from "/static/language.js";
import { sound } from "/static/sound.js";
import { awaitPicture, borrowCamera, part } from "./common.js";

const ONWARD = {
  "/setup": _("Back to the camera"),
  "/setup/light": _("Check the light"),
  "/setup/learn": _("Learn my deck"),
};
const NOTHING = { size: [16, 9], quads: [] };
const form = part("start");
const names = [...form.querySelectorAll("[name=name]")];
let camera = null;

function showOnly(id) {
  for (const other of ["start", "running", "verdict"]) part(other).hidden = other !== id;
}

function showNames() {
  const players = Number(form.players.value);
  names.forEach((name, index) => (name.parentElement.hidden = players === 1 || index >= players));
}

function reset() {
  camera?.close();
  outline(NOTHING);
  showOnly("start");
  form.querySelector("button").focus();
}

function outline({ size, quads }) {
  part("marks").setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  part("marks").replaceChildren(...quads.map((quad) => el("polygon", { points: quad.join(" ") })));
}

function showProgress({ step, heard, prompt }) {
  for (const item of document.querySelectorAll("[data-step]")) {
    item.ariaCurrent = item.dataset.step === step ? "step" : null;
  }
  for (const [id, text] of Object.entries({ heard, prompt })) {
    if (part(id).textContent !== text) part(id).textContent = text;
  }
  part("misread").disabled = !heard;
  part("no-voice").hidden = Boolean(sound.voice) && !sound.muted;
}

function showVerdict({ verdict: { ready, advice, link }, filmed }) {
  showOnly("verdict");
  part("verdict-title").textContent = ready ? _("Your table is ready.") : _("Not ready yet.");
  part("verdict-title").classList.toggle("good", ready);
  part("verdict-text").textContent = ready ? _("Every card was read, and the foul was called. Gather the cards, and deal.") : advice;
  Object.assign(part("onward"), ready ? { href: "/", textContent: _("Play") } : { href: link, textContent: ONWARD[link] });
  part("report").hidden = ready || !filmed;
  part("verdict-title").focus();
}

form.onchange = showNames;
form.onsubmit = (event) => {
  event.preventDefault();
  const players = new URLSearchParams(names.slice(0, form.players.value).map((name) => ["name", name.value]));
  let spoken = 0;
  const follow = (state) => {
    for (const said of state.said.slice(spoken)) sound.play(said.sound, said.words);
    spoken = state.said.length;
    outline(state.verdict ? NOTHING : state.view);
    (state.verdict ? showVerdict : showProgress)(state);
  };
  camera = borrowCamera(`/setup/test/socket?${players}`, follow, reset);
  showProgress({ heard: "", prompt: "" });
  showOnly("running");
  part("prompt").focus();
};
part("misread").onclick = () => camera.send("misread");
part("cancel").onclick = part("again").onclick = reset;
showNames();
awaitPicture();
