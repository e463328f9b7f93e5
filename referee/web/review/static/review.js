// The review of one game: its calls beside the video, and the players' last word on each.

import { el } from "/static/dom.js";
import { _ } from "/static/language.js";
import * as forms from "./forms.js";
import * as player from "./player.js";
import { ask, complain, follow, openForm, working } from "./work.js";

const SIGNS = { foul: "✕", race: "»", question: "?", doubt: "–", legal: "✓", takeback: "↩", reset: "R", start: "·", struck: "·", stall: "…", warning: "!" };
const IN_DOUBT = ["foul", "race", "question", "doubt"];
const OUTLINED_S = 0.6;
const byId = (id) => document.getElementById(id);
const path = `/games/${encodeURIComponent(byId("review").dataset.game)}`;
let game;
let chosen = null;
let sending = false;

// Makes one correction. A second click while the first is on its way does nothing.
async function send(command) {
  if (sending) return;
  sending = true;
  try {
    const post = (confirmed) => ask("POST", `${path}/command`, { ...command, revision: game.revision, confirmed });
    let answer = await post(false);
    if (answer.confirm) {
      if (!confirm([_("This changes later rounds of the tournament. Go on?"), ...answer.confirm].join("\n"))) return;
      answer = await post(true);
    }
    game = answer;
    complain(null);
    byId("saved").textContent = [_("Saved."), game.counted].join(" ");
  } catch (error) {
    game = await ask("GET", `${path}/state`).catch(() => game);
    throw error;
  } finally {
    sending = false;
    draw();
  }
}

function actionsFor(call) {
  const button = (label, key, onclick) =>
    el("button", { type: "button", onclick, "aria-keyshortcuts": key }, label, key && el("kbd", { "aria-hidden": "true" }, key));
  // The second click of a double click would land on whichever button has taken this one's place.
  const sends = (command) => (event) => event.detail < 2 && send({ move: call.move, ...command }).catch(complain);
  const rule = (verdict) => sends({ do: call.kind === "question" ? "answer" : "overrule", verdict });
  const correct = button(_("Correct…"), "C", () => forms.correct(game, send, call));
  if (call.move === undefined) return [];
  if (call.kind === "start") return [correct];
  if (call.kind === "takeback") return [button(_("It was not taken back"), null, sends({ do: "strike" }))];
  return [
    IN_DOUBT.includes(call.kind) && button(_("It was legal"), "L", rule("legal")),
    ["legal", "question", "doubt"].includes(call.kind) && button(_("It was a foul"), "F", rule("illegal")),
    call.may_be_reset && button(_("We were stuck"), "S", sends({ do: "answer", verdict: "reset" })),
    correct,
    button(_("A card lies under it…"), null, () => forms.missed(game, send, call.t, call)),
    button(_("No card was played"), null, sends({ do: "strike" })),
  ];
}

const sign = (call, more) => el("span", { class: `sign ${call.kind}`, "aria-hidden": "true", ...more }, SIGNS[call.kind]);

function row(call) {
  const open = call.id === chosen;
  const notes = [...call.notes, !call.filmed && _("This card was not filmed.")].filter(Boolean);
  return el("li", { class: open && "chosen" },
    el("button", { type: "button", class: "call", "aria-expanded": String(open), tabindex: open ? 0 : -1, onclick: () => choose(call) },
      sign(call),
      el("time", {}, player.clock(call.t)),
      el("span", {}, el("b", {}, call.title), " ", call.what, call.by_players && el("span", { class: "whose" }, _("The players' call")))),
    open && el("div", { class: "more" }, notes.length > 0 && el("p", {}, notes.join(" ")), el("div", { class: "row" }, actionsFor(call))));
}

function draw() {
  const hadFocus = byId("calls").contains(document.activeElement);
  if (!game.calls.some(({ id }) => id === chosen)) chosen = game.calls[0].id;
  byId("result").textContent = game.result;
  byId("reasons").textContent = game.reasons;
  byId("undo").disabled = !game.can_undo;
  byId("next-disputed").disabled = !game.calls.some(inDoubt);
  byId("calls").replaceChildren(...game.calls.map(row));
  byId("marks").replaceChildren(...game.calls.filter((call) => call.move !== undefined).map((call) =>
    sign(call, { style: `left: ${100 * player.shareOf(call.t)}%`, title: call.what, onclick: () => choose(call) })));
  if (hadFocus) byId("calls").querySelector(".chosen .call").focus({ preventScroll: true });
}

const current = () => game.calls.find(({ id }) => id === chosen);
const inDoubt = (call) => call.move !== undefined && IN_DOUBT.includes(call.kind);

function choose(call, scrollPage = true) {
  if (!call) return;
  chosen = call.id;
  draw();
  player.goTo(call.t);
  const item = byId("calls").querySelector(".chosen");
  if (!document.querySelector("dialog[open]")) item.firstElementChild.focus({ preventScroll: true });
  if (scrollPage) item.scrollIntoView({ block: "nearest" });
  else byId("calls").scrollTop = item.offsetTop - byId("calls").clientHeight / 4;
}

function outlineChosen(t) {
  const { quad, t: landed } = current();
  player.drawOutline(Math.abs(t - landed) <= OUTLINED_S ? quad : []);
}

function download() {
  openForm("download", ({ kind, note }) => {
    const order = { kind: kind.value, note: note.value, at_s: player.now() };
    working(async () => {
      const { job } = await ask("POST", `${path}/export`, order);
      el("a", { href: await follow(job), download: true }).click();
    });
  });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]") || event.target.matches("select")) return;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  // Space presses any other button, but the list's own has done its work by the time that it has the focus.
  if (event.key === " " && event.target.matches("button:not(.call), a")) return;
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const target = byId("review").querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`);
  if (!step && !target) return;
  event.preventDefault();
  if (step) choose(game.calls[game.calls.indexOf(current()) + step]);
  else if (!event.repeat || key.startsWith("Arrow")) target.click();
}

function listen() {
  const dialogs = { ...forms, download, missed: () => forms.missed(game, send, player.now()) };
  for (const button of document.querySelectorAll("[data-open]")) {
    button.onclick = () => {
      player.pause();
      dialogs[button.dataset.open](game, send);
    };
  }
  byId("undo").onclick = (event) => event.detail < 2 && send({ do: "undo" }).catch(complain);
  byId("next-disputed").onclick = () => choose(game.calls.slice(game.calls.indexOf(current()) + 1).find(inDoubt) ?? game.calls.find(inDoubt));
  addEventListener("keydown", onKey);
}

working(async () => {
  game = await ask("GET", `${path}/state`);
  draw();
  listen();
  byId("saved").textContent = game.counted ?? "";
  if (!game.has_preview) await follow((await ask("POST", `${path}/preview`)).job);
  await player.load(path, outlineChosen);
  const first = chosen === game.calls[0].id ? game.calls.find(inDoubt) : null;
  choose(first ?? current(), false);
});
