// The one question of a first evening: who is playing, and is one of them a child?

import { button, el } from "./dom.js";
import { _ } from "./language.js";
import { send, session } from "./link.js";
import { SEATS } from "./setup.js";

const form = document.getElementById("welcome");
const seats = el("div", { class: "seats" });
const recording = el("input", { type: "checkbox" });
const refusal = el("p", { class: "error", role: "alert", hidden: true });
let since; // Once something has been typed: the last game that was over before that.

const fields = (type) => [...seats.querySelectorAll(`[type=${type}]`)];

function addSeat() {
  seats.append(el("div", { class: "seat" },
    el("input", { type: "text", "aria-label": _("Player {number}", { number: seats.children.length + 1 }), maxlength: 60, autocomplete: "off" }),
    el("label", {}, el("input", { type: "checkbox" }), _("A child"))));
  fields("text").forEach((name, i, all) => (name.placeholder = SEATS[all.length]?.[i] ?? ""));
  third.hidden = seats.children.length === 3;
}

// The names that were given in the test of the table.
function offer(names) {
  if (names.length > seats.children.length) addSeat();
  names.forEach((name, i) => (fields("text")[i].value = name));
}

async function answer(event) {
  event.preventDefault();
  const names = fields("text").map(({ value }) => value.trim());
  const children = fields("checkbox").flatMap(({ checked }, seat) => (checked ? [seat] : []));
  try {
    if (names.some(Boolean)) await send({ do: "line-up", names, since });
    if (session.state.record === null) await send({ do: "record", record: recording.checked });
    await send({ do: "welcomed", children });
    since = undefined;
    form.hidden = true;
  } catch ({ message }) {
    Object.assign(refusal, { textContent: message, hidden: false });
  }
}

const third = button(_("A third player"), addSeat);
const consent = el("label", {}, recording, _("Record games for replays. The video stays on this computer."));
form.append(el("h1", {}, _("Who is playing?")), seats, consent, refusal, el("div", { class: "row" }, el("button", { class: "primary" }, _("Let's play")), third));
form.onsubmit = answer;
form.oninput = () => (since = since === undefined ? session.state.last_over : since);
addSeat();
addSeat();

// Says whether it is shown. It gives way to a race, but not while somebody is filling it in.
export function drawWelcome({ welcome, game, record, next }) {
  if (welcome && since === undefined && next.names.some(Boolean)) offer(next.names);
  consent.hidden = record !== null;
  form.hidden = !(welcome && (since !== undefined || !game?.begun));
  return !form.hidden;
}
