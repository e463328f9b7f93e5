// The lines above the call: warnings, refusals, and what waits for the players' word.

import { setResult } from "./disputes.js";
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

export function confirmButton({ id, end }, attributes) {
  return button(_("Yes, that is right"), order({ do: "result", game: id, result: end.result, winner: end.winner }), attributes);
}

const notice = (text, ...buttons) => el("div", { class: "notice" }, el("span", {}, text), buttons);
const warning = (text, ...buttons) => el("div", { class: "notice warning" }, el("span", {}, "⚠ ", text), buttons);

export function drawNotices({ alert, obstacles, record, question, waiting_match, example, earlier, game, next }) {
  const silent = sound.blocked && !sound.muted;
  const blind = game?.begun && obstacles; // Before the first card, the call itself says so.
  const before = earlier?.end && (!earlier.end.certain || !game.begun) && earlier;
  const books = [earlier, game].filter((each) => each?.countable || (each === game && each?.in_the_books))
    .map(({ id, countable, in_the_books, end }) => ({ id, countable, in_the_books, result: end?.words }));
  const suggestion = !example && !next.fixture && !(game?.playing && game.begun) && String(next.suggestion?.deal) !== String(next.deal) && next.suggestion;
  const useDeal = suggestion && { do: "set-up", names: next.names, deal: suggestion.deal, next: Boolean(game?.begun) };
  draw("notices", [alert, blind, record, question, waiting_match, example, before, books, refusal, silent, useDeal], () => [
    refusal && warning(refusal),
    blind && warning([el("b", {}, _("No foul can be called.")), " ", blind.reasons.join(" ")], el("a", { class: "button", href: blind.link }, _("Fix it"))),
    alert && warning(alert),
    example && notice(_("This is an example game. It counts for nothing."),
      el("a", { class: "button", href: "/setup" }, _("Set up my table")),
      el("form", { method: "post", action: "/example/stop" }, el("button", {}, _("Stop the example")))),
    // Any click lets the page make sound, so the question about recording serves for both.
    record === null && !example
      ? notice(_("Record games for replays? The video has no sound, and stays on this computer."),
        button(_("Record games"), order({ do: "record", record: true })), button(_("Do not record"), order({ do: "record", record: false })))
      : silent && notice(_("The browser keeps this page silent until you click it."), button(_("Turn sound on"), () => {}, { class: "primary" })),
    waiting_match && notice(waiting_match, button(_("Play the match next"), order({ do: "play-the-match" }))),
    question && notice([question, " ", _("Undo leaves them as they are.")], button(_("Change them"), order({ do: "change-later-rounds" }))),
    before && notice(_("The game before: {result}", { result: before.end.words }),
      !before.end.certain && confirmButton(before),
      button(before.end.certain ? _("Change it") : _("No, change it"), () => setResult(before))),
    books.map(({ id, countable, in_the_books, result }) => countable
      ? notice([in_the_books ?? result, " ", _("A game from a video counts only if you say so.")], button(_("Count this game"), order({ do: "count", game: id })))
      : notice(in_the_books)),
    useDeal && notice(_("For an even game: {advice}", { advice: suggestion.why }), button(_("Use this deal"), order(useDeal))),
  ]);
}
