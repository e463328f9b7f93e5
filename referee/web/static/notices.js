// The lines above the call: warnings, refusals, and what waits for the players' word.

import { cardsLeft, setResult } from "./correct.js";
import { button, draw, el } from "./dom.js";
import { _ } from "./language.js";
import { send } from "./link.js";
import { sound } from "./sound.js";

const REFUSAL_MS = 5000;
let refusal = null;
let redraw = () => {};

export const onRefusal = (callback) => (redraw = callback);

// A button's handler that sends the command, and shows why if it is refused.
export function order(command) {
  return () => send(command).catch(({ message }) => {
    refusal = message;
    setTimeout(() => ((refusal = null), redraw()), REFUSAL_MS);
    redraw();
  });
}

// The answers to "Who won?". The referee's guess stands out.
export function whoWon(game, keys) {
  const { id, end, players } = game;
  const longest = Math.max(...players.map(({ name }) => name.length));
  const answer = (label, result, winner) => {
    const guessed = end.result === result && (end.winner ?? undefined) === winner;
    return button(label, order({ do: "result", game: id, result, winner }), { class: guessed ? "choice primary" : "choice", style: `--letters: ${longest}`, key: keys && guessed && "Space" });
  };
  return [
    el("div", { class: "choices" }, players.map(({ name, seat }) => answer(el("bdi", {}, name), "win", seat)), end.result === "tie" && answer(_("A tie"), "tie")),
    button(_("Count the cards left"), () => cardsLeft(game)),
    button(_("Another result"), () => setResult(game)),
  ];
}

const notice = (text, ...buttons) => el("div", { class: "notice" }, el("span", {}, text), buttons);
const warning = (text, ...buttons) => el("div", { class: "notice warning" }, el("span", {}, "⚠ ", text), buttons);

export function drawNotices({ alert, obstacles, record, waiting_match, example, unsettled, game, next, banner, health }, welcoming) {
  const checking = banner.kind === "checking";
  const silent = sound.blocked && !sound.muted && !welcoming;
  const racing = game?.playing && game.begun;
  const blind = game?.begun && obstacles; // Before the first card, the call itself says so.
  const waiting = racing || checking ? [] : unsettled;
  const worthIt = Math.abs(next.suggestion?.deal[0] - next.deal[0]) > 1 && sessionStorage.getItem("declined") !== String(next.names);
  const suggestion = worthIt && !next.fixture && !racing && !checking && health.camera !== "ended" && next.suggestion;
  const decline = () => (sessionStorage.setItem("declined", next.names), redraw());
  const asksToRecord = record === null && !example && !welcoming && !racing;
  const voiceless = !sound.voice && !sound.muted && !game;
  const count = ({ id, in_the_books, end }) => notice(
    [in_the_books ?? end.words, " ", _("A game from a video counts only if you say so.")], button(_("Count this game"), order({ do: "count", game: id })));
  const shown = [alert, blind, asksToRecord, waiting_match, example, waiting, game?.countable, game?.in_the_books, game?.id, refusal, silent, voiceless, suggestion];
  draw("notices", shown, () => [
    refusal && warning(refusal),
    blind && warning([el("b", {}, _("No foul can be called.")), " ", blind.reasons.join(" ")], el("a", { class: "button", href: blind.link }, _("Fix it"))),
    alert && warning(alert),
    example && notice(_("This is an example game. It counts for nothing."),
      el("a", { class: "button", href: "/setup" }, _("Set up my table")),
      el("form", { method: "post", action: "/example/stop" }, el("button", {}, _("Stop the example")))),
    // Any click lets the page make sound, so the question about recording serves for both.
    asksToRecord
      ? notice(_("Record games for replays? The video has no sound, and stays on this computer."),
        button(_("Record games"), order({ do: "record", record: true })), button(_("Do not record"), order({ do: "record", record: false })))
      : silent && notice(_("The browser keeps this page silent until you click it."), button(_("Turn sound on"), () => {}, { class: "primary" })),
    voiceless && !welcoming && notice(_("This browser has no offline voice for this language, so calls are sounds only.")),
    waiting_match && notice(waiting_match, button(_("Play the match next"), order({ do: "play-the-match" }))),
    waiting.map((each) => (each.countable ? count(each) : notice(_("Who won game {number}?", { number: each.number }), whoWon(each)))),
    game?.countable ? count(game) : game?.in_the_books && notice(game.in_the_books),
    suggestion && notice(_("For an even game: {advice}", { advice: suggestion.words }),
      button(_("Use this deal"), order({ do: "line-up", names: next.names, deal: suggestion.deal })), button(_("No, thanks"), decline)),
  ]);
}
