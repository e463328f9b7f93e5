// The review of one game: its calls beside the video, and people's last word on each.

import { photographed } from "/static/cards.js";
import { addCard, cardsLeft, correct, setResult } from "/static/correct.js";
import { button, draw, el, listenForKeys } from "/static/dom.js";
import { _, ngettext, pgettext } from "/static/language.js";
import { send, session } from "/static/link.js";
import * as forms from "./forms.js";
import * as player from "./player.js";
import { sendVideo } from "./sending.js";
import { ask, complain, follow, working } from "./work.js";

const SIGNS = { foul: "✕", race: "»", question: "?", doubt: "–", legal: "✓", takeback: "↩", reset: "R", start: "·", stall: "…", warning: "!" };
const DISPUTED = ["foul", "race", "question", "doubt"];
const OUTLINED_S = 0.6;
const byId = (id) => document.getElementById(id);
const { game: id, job: pilesJob } = byId("review").dataset;
const path = `/games/${encodeURIComponent(id)}`;
let game;
let chosen = null;
let sending = null;

const current = () => game.rows.find((row) => row.id === chosen);
const after = (test) => game.rows.slice(game.rows.indexOf(current()) + 1).find(test) ?? game.rows.find(test);
const inDoubt = (row) => row.matters;
const disputed = (row) => DISPUTED.includes(row.kind);

// A second click while the first is on its way does nothing.
async function say(command) {
  if (sending) return;
  sending = command;
  await send(command).catch(complain);
  sending = null;
}

// Once a doubt is settled, the next one comes up.
async function answered(response) {
  const [wasInDoubt, { undoes }] = [current()?.matters, game];
  game = await response.json();
  complain(null);
  const undone = sending?.do === "undo" && game.can_redo;
  byId("saved").textContent = [undone ? _("Undone: {what}", { what: undoes }) : _("Saved."), game.counted].join(" ");
  render();
  if (wasInDoubt && !current().matters) choose(after(inDoubt));
}

function actionsFor(row) {
  const edit = (change) => () => say({ do: "edit", move: row.move, pile: row.pile, ...change });
  const correcting = button(_("Correct…"), () => correct(game, row), { key: "C" });
  if (row.move === undefined) return [];
  if (row.kind === "takeback") return button(_("It was not taken back"), () => say({ do: "strike", move: row.move }));
  if (row.kind === "start") return correcting;
  const unnamed = !row.doubt && row.matters;
  return [
    row.doubt && row.card && row.on.card && row.doubt !== "maybe-reset" &&
      button(_("Those are the cards"), edit({ card: row.card, on: row.on.card }), { key: "Y", class: "primary" }),
    unnamed && game.players.map(({ name, seat }) => button(_("{player} played it", { player: name }), edit({ seat }))),
    disputed(row) && button(_("It was legal"), edit({ verdict: "legal" }), { key: "L" }),
    !["foul", "race"].includes(row.kind) && button(_("It was a foul"), edit({ verdict: "illegal" }), { key: "F" }),
    row.doubt === "maybe-reset" && button(_("We were stuck"), edit({ verdict: "reset" }), { key: "S" }),
    correcting,
  ];
}

const sign = (row, more) => el("span", { class: `sign ${row.kind}`, "aria-hidden": "true", ...more }, SIGNS[row.kind]);

// A card that was never read has no best frame, so its pile is enlarged instead, in whichever frame is on screen.
function figure(card, { near }) {
  const lost = game.has_video && near.length > 0 && !card.photo && !card.card;
  const caption = lost ? _("Step through the frames to find it.") : card.words;
  return el("figure", {}, lost ? player.magnifier(near, card.words) : photographed(card), el("figcaption", {}, caption));
}

function details(row) {
  const notes = [row.why, ...row.notes].filter(Boolean).join(" ");
  const pictured = row.move !== undefined && row.kind !== "takeback";
  return el("div", { class: "more" },
    pictured && el("div", { class: "pair" }, figure(row, row), row.on && [el("span", {}, pgettext("one card on another", "on")), figure(row.on, row)]),
    el("div", { class: "row" }, actionsFor(row)),
    notes && el("p", {}, notes));
}

function item(row) {
  const open = row.id === chosen;
  return el("li", { class: open && "chosen" },
    el("button", { type: "button", class: "call", "aria-expanded": String(open), tabindex: open ? 0 : -1, "data-id": row.id, onclick: () => choose(row) },
      sign(row),
      el("time", {}, row.clock),
      el("span", {}, el("b", {}, row.title), " ", row.what, row.mark && el("span", { class: "whose" }, row.mark))),
    open && details(row));
}

// What is still open, the most pressing first.
function nextStep() {
  const doubts = game.rows.filter(inDoubt).length;
  const end = game.end;
  const primary = { class: "primary" };
  if (game.likely_deal) return [_("The deal is not known."), button(_("Give the deal"), () => forms.players(game, game.likely_deal), primary)];
  if (doubts) return [ngettext("{n} play is still in doubt.", "{n} plays are still in doubt.", doubts), game.score && el("small", {}, game.score)];
  if (!game.decided && !end?.by_players) {
    const confirming = () => say({ do: "result", result: end.result, winner: end.winner });
    return [
      _("The result is not certain."),
      end && end.result !== "unfinished" && button(_("It is right"), confirming, { key: "W", ...primary }),
      button(_("Count the cards left"), () => cardsLeft(game)),
    ];
  }
  if (game.score) return game.score;
  return [_("Nothing that matters is in doubt."), game.has_video && button(_("I have checked every card"), () => say({ do: "reviewed" }))];
}

function render() {
  if (!current()) chosen = game.rows[0].id;
  byId("result").textContent = game.result;
  byId("reasons").textContent = game.reasons;
  Object.assign(byId("undo"), { disabled: !game.can_undo, title: game.undoes ?? "" });
  byId("redo").disabled = !game.can_redo;
  byId("next").disabled = !game.rows.some(disputed);
  draw("warnings", game.warnings, () => game.warnings.map((warning) => el("p", { class: "error" }, warning)));
  draw("step", game, nextStep);
  draw("calls", [game.rows, chosen], () => game.rows.map(item));
  byId("marks").replaceChildren(...game.rows.filter((row) => row.move !== undefined && row.clock).map((row) =>
    sign(row, { style: `left: ${100 * player.shareOf(row.t)}%`, title: row.what, onclick: () => choose(row) })));
}

// A hand covers the landing, so a doubt opens at its card's best frame, or at the landing of the card that is missing.
function bestMoment(row) {
  const beneath = game.rows.find(({ id }) => id === `${row.on.move}-${row.pile}`);
  return row.on.card || row.on.photo || !beneath ? row.seen_t ?? row.t : beneath.t;
}

function choose(row, scrollPage = true) {
  if (!row) return;
  chosen = row.id;
  render();
  player.goTo(row.doubt ? bestMoment(row) : row.t);
  const shown = byId("calls").querySelector(".chosen");
  if (!document.querySelector("dialog[open]")) shown.firstElementChild.focus({ preventScroll: true });
  if (scrollPage || (row.matters && matchMedia("(max-width: 56rem)").matches)) shown.scrollIntoView({ block: "nearest" });
  else byId("calls").scrollTop = shown.offsetTop - 8;
}

function outlineChosen(t) {
  const { quad, t: landed, seen_t: seen } = current();
  player.drawOutline(quad && t >= landed - OUTLINED_S && t <= Math.max(landed, seen) + OUTLINED_S ? quad : []);
}

function addHere() {
  if (!game.has_video) return addCard(game);
  const t = player.now();
  const before = game.rows.filter((row) => row.move !== undefined && row.kind !== "takeback" && (row.t < t || row.kind === "start"));
  const tops = game.piles.map(({ pile }) => before.findLast((row) => row.pile === pile));
  addCard(game, null, { t: t + game.offset_s, clock: player.clock(t, 2), tops });
}

const download = (kind, note) => working(async () => {
  const { job } = await ask("POST", `${path}/export`, { kind, note, at_s: player.now() });
  el("a", { href: await follow(job), download: true }).click();
});

async function checkPiles(job) {
  await follow(job);
  if (await send({ do: "piles", job })) byId("saved").textContent = [_("The piles have been checked."), game.counted].join(" ");
}

function onArrow(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]") || event.target.matches("select")) return;
  const [rows, frames] = [{ ArrowUp: -1, ArrowDown: 1 }[event.key], { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
  if (rows || frames) event.preventDefault();
  if (rows) choose(game.rows[game.rows.indexOf(current()) + rows]);
  if (frames) player.step(frames);
}

function listen() {
  const dialogs = {
    players: forms.players,
    match: forms.match,
    result: setResult,
    missed: addHere,
    piles: () => forms.piles(() => byId("file").click()),
    download: () => forms.download(game, download),
  };
  for (const opener of document.querySelectorAll("[data-open]")) {
    opener.onclick = () => {
      player.pause();
      dialogs[opener.dataset.open](game);
    };
  }
  byId("file").onchange = ({ target }) => {
    const [file] = target.files;
    if (file) working(async () => checkPiles(await sendVideo(file, id)));
    target.value = "";
  };
  for (const way of ["undo", "redo"]) byId(way).onclick = () => say({ do: way, revision: game.revision });
  byId("next").onclick = () => choose(after(inDoubt) ?? after(disputed));
  addEventListener("keydown", onArrow);
  listenForKeys();
  // The game may have been changed at the table, under Club or in another tab meanwhile.
  addEventListener("focus", async () => {
    const fresh = await ask("GET", `${path}/state`).catch(() => game);
    if (fresh.revision >= game.revision) game = fresh;
    render();
  });
}

working(async () => {
  game = await ask("GET", `${path}/state`);
  Object.assign(session, { deck: game.deck, commandPath: `${path}/command`, onAnswer: answered });
  byId("review").classList.toggle("unfilmed", !game.has_video);
  byId("saved").textContent = game.counted ?? "";
  choose(game.rows.find(inDoubt) ?? game.rows.find(disputed) ?? game.rows[0], false);
  listen();
  if (game.has_video) {
    if (!game.has_preview) await follow((await ask("POST", `${path}/preview`)).job);
    await player.load(path, outlineChosen);
    choose(current(), false);
  }
  if (pilesJob) await checkPiles(pilesJob);
});
