// The players' last word: correcting a play, setting the result, and watching a foul again.

import { photographed } from "./cards.js";
import { finish, group, open, row, select } from "./dialog.js";
import { button, el } from "./dom.js";
import { session } from "./link.js";

const SLOWER = 4;

export function correct(game, played) {
  const about = { game: game.id, move: played.move };
  const strike = (label) => button(label, () => finish({ do: "strike", ...about }));
  if (played.kind === "takeback") {
    return open("Correct this takeback", [el("p", {}, played.what), row(strike("It was not taken back"))]);
  }
  const unread = played.card ? [] : [["", "?"]];
  const count = select("Count", [...unread, 1, 2, 3, 4, 5], played.card?.count);
  const color = select("Colour", [...unread, ...Object.keys(session.deck.colors)], played.card?.color);
  const shape = select("Shape", [...unread, ...Object.keys(session.deck.shapes)], played.card?.shape);
  const stranger = game.players.some(({ seat }) => seat === played.seat) ? [] : [["", "Not known"]];
  const seat = select("Player", [...stranger, ...game.players.map((player) => [player.seat, player.name])], played.seat);
  const overrule = (label, verdict) => button(label, () => finish({ do: "overrule", ...about, verdict }));
  const isFoul = played.kind === "foul" || played.kind === "race";
  const photo = photographed(played);
  photo.classList.add("photo");

  open(played.kind ? "Correct this play" : "Correct the opening card", [
    el("div", {}, photo, played.kind && el("p", {}, el("b", {}, `${played.title}. `), `${played.what} ${played.why}`)),
    group("The card", row(count, color, shape)),
    played.kind && group("Played by", row(seat)),
    played.kind && group("The call", row(
      played.kind !== "legal" && played.kind !== "reset" && overrule("It was legal", "legal"),
      !isFoul && played.kind !== "reset" && overrule("It was a foul", "illegal"),
      strike("No card was played"),
      isFoul && button("Slow replay", () => replay(game, played)))),
  ], () => {
    const card = { count: Number(count.value), color: color.value, shape: shape.value };
    const changed = Object.entries(card).some(([feature, value]) => value && value !== played.card?.[feature]);
    finish(
      changed && { do: "card", ...about, pile: played.pile, ...card },
      played.kind && seat.value && seat.value !== played.seat && { do: "seat", ...about, seat: seat.value });
  });
}

export function setResult(game) {
  const choose = (label, result, winner) => button(label, () => finish({ do: "result", game: game.id, result, winner }));
  open("How did the game end?", [
    game.end && el("p", { class: "muted" }, game.end.words),
    row(game.players.map(({ name, seat }) => choose(`${name} won`, "win", seat)), choose("A tie", "tie"), choose("It does not count", "unfinished")),
  ]);
}

export async function replay(game, foul) {
  const screen = el("img", { class: "replay", alt: "Slow replay" });
  const slider = el("input", { type: "range", min: 0, value: 0, "aria-label": "Moment", oninput: () => show(false) });
  const moment = el("span", { class: "muted" });
  const fetchStills = () => fetch(`/clips/${game.id}-${foul.move}`).then((answer) => answer.json()).catch(() => []);
  let stills = await fetchStills();
  let timer;

  function show(running) {
    clearTimeout(timer);
    const at = Number(slider.value);
    slider.max = stills.length - 1;
    screen.src = `data:image/jpeg;base64,${stills[at].jpeg}`;
    moment.textContent = `${Math.abs(stills[at].t).toFixed(2)} s ${stills[at].t < 0 ? "before" : "after"} it landed`;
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

  if (!stills.length) return open("Slow replay", el("p", {}, "The pictures of that play are no longer held."));
  const overrule = () => finish({ do: "overrule", game: game.id, move: foul.move, verdict: "legal" });
  open(foul.what, [screen, row(slider, moment), row(button("Again", again, { key: "R" }), button("Overrule", overrule, { key: "O" }))]);
  show(true);
}
