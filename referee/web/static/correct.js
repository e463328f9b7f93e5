// People's last word, at the table and in the review: correcting a play, adding one, and setting the result.
// Each dialog is given the game as `referee.web.plays` describes it.

import { drawn, photographed } from "./cards.js";
import { finish, group, open, refuse, row, select } from "./dialog.js";
import { button, el } from "./dom.js";
import { _, colorName, shapeName } from "./language.js";
import { session } from "./link.js";

const FEATURES = ["count", "color", "shape"];
const same = (one, other) => FEATURES.every((feature) => one?.[feature] === other?.[feature]);

// `read` gives the card, or null if none of it is chosen, or undefined if only part of it is.
function cardChooser(legend, seen) {
  const card = seen?.card;
  const field = (label, choices, chosen) => select(label, card ? choices : [["", _("{feature}?", { feature: label })], ...choices], chosen);
  const named = (names, name, own) => [...new Set([...Object.keys(names), ...(own ? [own] : [])])].map((each) => [each, name(each)]);
  const fields = [
    field(_("Count"), [1, 2, 3, 4, 5], card?.count),
    field(_("Colour"), named(session.deck.colors, colorName, card?.color), card?.color),
    field(_("Shape"), named(session.deck.shapes, shapeName, card?.shape), card?.shape),
  ];
  const read = () => {
    const [count, color, shape] = fields.map(({ value }) => value);
    if (count && color && shape) return { count: Number(count), color, shape };
    return count || color || shape ? undefined : null;
  };
  const guesses = (seen?.guesses ?? []).filter((guess, i, all) => all.length > 1 || !card);
  const offers = guesses.map((guess) => el("button", { type: "button", class: "guess", title: guess.words, onclick: () => take(guess.card) }, drawn(guess)));
  const mark = () => offers.forEach((offer, i) => (offer.ariaPressed = same(guesses[i].card, read())));
  function take(guess) {
    FEATURES.forEach((feature, i) => (fields[i].value = guess[feature]));
    mark();
  }
  const picture = seen && el("div", { class: "pictured" }, photographed(seen), el("div", { class: "guesses" }, offers));
  const part = group(legend, picture, el("div", { class: "features", onchange: mark }, fields));
  mark();
  return { part, read };
}

function seatChooser({ players }, seat) {
  const stranger = seat === undefined || players.some((player) => player.seat === seat) ? [] : [["", _("Not known")]];
  return select(_("Player"), [...stranger, ...players.map((player) => [player.seat, player.name])], seat);
}

const finishWith = (cards, command) => (cards.includes(undefined) ? refuse(_("Choose the count, the colour and the shape.")) : finish(command));

// `played` is one of the game's plays, or an opening card. `more` are buttons that only one page has.
export function correct(game, played, more = []) {
  const about = { game: game.id, move: played.move };
  const strike = (label) => button(label, () => finish({ do: "strike", ...about }));
  if (played.kind === "takeback") {
    return open(_("Correct this takeback"), [el("p", {}, played.what), row(strike(_("It was not taken back")))]);
  }
  const top = cardChooser(_("The card"), played);
  const edit = { do: "edit", ...about, pile: played.pile };
  if (!played.on) {
    return open(_("Correct the opening card"), el("div", { class: "both" }, top.part), () => finishWith([top.read()], { ...edit, card: top.read() }));
  }
  const [beneath, seat] = [cardChooser(_("Directly beneath it"), played.on), seatChooser(game, played.seat)];
  const isFoul = played.kind === "foul" || played.kind === "race";

  // Whichever button ends it, all that was changed is one correction. Save also confirms cards that were in doubt.
  function save(verdict) {
    const named = (chooser, seen) => (same(chooser.read(), seen.card) && (verdict || !played.doubt) ? null : chooser.read());
    const [card, on] = [named(top, played), named(beneath, played.on)];
    finishWith([top.read(), beneath.read()], { ...edit, card, on, seat: seat.value || null, verdict });
  }

  open(_("Correct this play"), [
    el("p", {}, el("b", {}, played.title), " · ", played.what, " ", played.why),
    el("div", { class: "both" }, top.part, beneath.part),
    el("label", {}, _("Played by"), seat),
    played.doubt && el("p", { class: "muted" }, _("Save to rule the play by these two cards.")),
    row(
      played.kind !== "legal" && played.kind !== "reset" && button(_("It was legal"), () => save("legal"), { key: "L" }),
      !isFoul && button(_("It was a foul"), () => save("illegal"), { key: "F" }),
      played.doubt === "maybe-reset" && button(_("We were stuck"), () => save("reset"), { key: "S" }),
      strike(_("No card was played")),
      button(_("A card was missed beneath it"), () => addCard(game, played)),
      more),
  ], () => save(null));
}

// The card lies beneath the play `above`, or landed at the `moment` { t, clock }, or else is the last so far.
export function addCard(game, above, moment) {
  const [chooser, seat] = [cardChooser(_("The card")), seatChooser(game)];
  const tops = moment ? moment.tops : game.piles;
  const pile = select(_("Pile"), tops.map(({ pile, words }) => [pile, _("Pile {number}, on {card}", { number: pile + 1, card: words })]));
  const place = () => (above ? { move: above.move } : { pile: Number(pile.value), at: moment?.t });
  open(_("Add a card that the referee missed"), [
    above && el("p", {}, _("It lies beneath {card}.", { card: above.words })),
    moment && el("p", {}, _("It landed at {time}, in the frame on screen. If it did not, cancel and step to the right frame.", { time: moment.clock })),
    !above && el("label", {}, _("Pile"), pile),
    el("label", {}, _("Played by"), seat),
    chooser.part,
    el("p", { class: "muted" }, _("If nobody knows which card it was, leave the question marks. It still counts.")),
  ], () => finishWith([chooser.read()], { do: "add", game: game.id, ...place(), seat: seat.value, card: chooser.read() }));
}

export function setResult(game) {
  const choose = (label, result, winner) => button(label, () => finish({ do: "result", game: game.id, result, winner }));
  open(_("How did the game end?"), [
    game.end && el("p", { class: "muted" }, game.end.words),
    row(
      game.players.map(({ name, seat }) => choose(_("{player} won", { player: name }), "win", seat)),
      choose(_("A tie"), "tie"),
      choose(_("It does not count"), "unfinished"),
      game.result_was_set && choose(_("Go by the count"), "count"),
      button(_("Count the cards left"), () => cardsLeft(game))),
  ]);
}

export function cardsLeft(game) {
  const fields = game.players.map(({ left }) => el("input", { type: "number", min: 0, max: 60, value: left, required: true, inputmode: "numeric" }));
  open(_("Count the cards left"), [
    el("p", { class: "muted" }, _("Count each player's hand and draw pile together. The numbers filled in are the referee's own count.")),
    game.players.map(({ name }, i) => el("label", {}, fields[i], el("bdi", {}, name))),
  ], () => finish({ do: "left", game: game.id, left: fields.map(({ value }) => Number(value)) }));
}
