// The players' last word: correcting a play, adding one, setting the result, and watching a foul again.

import { photographed } from "./cards.js";
import { finish, group, open, refuse, row, select } from "./dialog.js";
import { button, el } from "./dom.js";
import { _, colorName, decimal, shapeName } from "./language.js";
import { session } from "./link.js";

const SLOWER = 4;

// `read` gives the card, or null if none of it is chosen, or undefined if only part of it is.
function cardChooser(card) {
  const unread = card ? [] : [["", "?"]];
  const named = (names, name) => Object.keys(names).map((each) => [each, name(each)]);
  const fields = [
    select(_("Count"), [...unread, 1, 2, 3, 4, 5], card?.count),
    select(_("Colour"), [...unread, ...named(session.deck.colors, colorName)], card?.color),
    select(_("Shape"), [...unread, ...named(session.deck.shapes, shapeName)], card?.shape),
  ];
  const read = () => {
    const [count, color, shape] = fields.map(({ value }) => value);
    if (count && color && shape) return { count: Number(count), color, shape };
    return count || color || shape ? undefined : null;
  };
  return { part: group(_("The card"), row(fields)), read };
}

function seatChooser({ players }, seat) {
  const stranger = seat === undefined || players.some((player) => player.seat === seat) ? [] : [["", _("Not known")]];
  return select(_("Player"), [...stranger, ...players.map((player) => [player.seat, player.name])], seat);
}

const finishWith = (card, command) => (card === undefined ? refuse(_("Choose the count, the colour and the shape.")) : finish(command));

export function correct(game, played) {
  const about = { game: game.id, move: played.move };
  const strike = (label) => button(label, () => finish({ do: "strike", ...about }));
  if (played.kind === "takeback") {
    return open(_("Correct this takeback"), [el("p", {}, played.what), row(strike(_("It was not taken back")))]);
  }
  const [chooser, seat] = [cardChooser(played.card), seatChooser(game, played.seat)];
  const isFoul = played.kind === "foul" || played.kind === "race";
  const photo = photographed(played);
  photo.classList.add("photo");

  // Whichever button ends it, all that was changed is one correction.
  function save(verdict) {
    const card = chooser.read();
    const changed = card && Object.keys(card).some((feature) => card[feature] !== played.card?.[feature]);
    finishWith(card, { do: "edit", ...about, pile: played.pile, card: changed ? card : null, seat: (played.kind && seat.value) || null, verdict });
  }

  open(played.kind ? _("Correct this play") : _("Correct the opening card"), [
    el("div", {}, photo, played.kind && el("p", {}, el("b", {}, played.title), el("br"), played.what, " ", played.why)),
    chooser.part,
    played.kind && group(_("Played by"), row(seat)),
    played.kind && group(_("The call"), row(
      played.kind !== "legal" && played.kind !== "reset" && button(_("It was legal"), () => save("legal")),
      !isFoul && button(_("It was a foul"), () => save("illegal")),
      strike(_("No card was played")),
      button(_("A card was missed beneath it"), () => addCard(game, played)),
      (isFoul || played.check) && button(_("Slow replay"), () => replay(game, played)))),
  ], () => save(null));
}

export function addCard(game, above) {
  const [chooser, seat] = [cardChooser(null), seatChooser(game)];
  const places = game.piles.map(({ pile, words }) => [pile, _("Pile {number}, on {card}", { number: pile + 1, card: words })]);
  const pile = select(_("Pile"), places);
  open(_("Add a card that the referee missed"), [
    above ? el("p", {}, _("It lies beneath {card}.", { card: above.words })) : group(_("Where it lies now"), row(pile)),
    group(_("Played by"), row(seat)),
    chooser.part,
    el("p", { class: "muted" }, _("If nobody knows which card it was, leave the question marks. It still counts.")),
  ], () => finishWith(chooser.read(), { do: "add", game: game.id, move: above?.move, pile: Number(pile.value), seat: seat.value, card: chooser.read() }));
}

export function setResult(game) {
  const choose = (label, result, winner) => button(label, () => finish({ do: "result", game: game.id, result, winner }));
  open(_("How did the game end?"), [
    game.end && el("p", { class: "muted" }, game.end.words),
    row(
      game.players.map(({ name, seat }) => choose(_("{player} won", { player: name }), "win", seat)),
      choose(_("A tie"), "tie"),
      choose(_("It does not count"), "unfinished"),
      game.end?.by_players && choose(_("Go by the count"), "count")),
  ]);
}

export async function replay(game, foul) {
  const screen = el("img", { class: "replay", alt: _("Slow replay") });
  const slider = el("input", { type: "range", min: 0, value: 0, "aria-label": _("Moment"), oninput: () => show(false) });
  const moment = el("span", { class: "muted" });
  const fetchStills = () => fetch(`/clips/${game.id}-${foul.move}`).then((answer) => answer.json()).catch(() => []);
  let stills = await fetchStills();
  let timer;

  function show(running) {
    clearTimeout(timer);
    const at = Number(slider.value);
    slider.max = stills.length - 1;
    screen.src = `data:image/jpeg;base64,${stills[at].jpeg}`;
    const seconds = decimal(Math.abs(stills[at].t), 2);
    moment.textContent = stills[at].t < 0 ? _("{seconds} s before it landed", { seconds }) : _("{seconds} s after it landed", { seconds });
    if (!running || !screen.closest("dialog[open]")) return;
    const last = at === stills.length - 1;
    timer = setTimeout(last ? again : () => step(at + 1), last ? 1000 : (stills[at + 1].t - stills[at].t) * SLOWER * 1000);
  }

  function step(to) {
    slider.value = to;
    show(true);
  }

  // The moments after the card may still have been arriving when the replay was opened.
  async function again() {
    const fuller = await fetchStills();
    if (fuller.length > stills.length) stills = fuller;
    step(0);
  }

  if (!stills.length) return open(_("Slow replay"), el("p", {}, _("The pictures of that play are no longer held.")));
  const overrule = () => finish({ do: "overrule", game: game.id, move: foul.move, verdict: "legal" });
  open(foul.what, [screen, row(slider, moment), row(button(_("Again"), again, { key: "R" }), !foul.check && button(_("Overrule"), overrule, { key: "O" }))]);
  show(true);
}
