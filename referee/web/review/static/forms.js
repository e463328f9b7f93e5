// The review's dialogs. Each is given the game as it stands, and `send`, which makes one correction.

import { el } from "/static/dom.js";
import { _ } from "/static/language.js";
import { clock } from "./player.js";
import { openForm } from "./work.js";

const fieldsOf = (id) => document.querySelector(`#${id} form`).elements;
const say = (id, text) => (document.querySelector(`#${id} [data-about]`).textContent = text);
const FEATURES = ["count", "color", "shape"];

function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}

const seatsOf = (game) => game.players.map(({ seat, name }) => [seat, name]);

function showCard(fields, card) {
  for (const feature of FEATURES) fields[feature].value = card?.[feature] ?? "";
}

function cardIn(fields) {
  const [count, color, shape] = FEATURES.map((feature) => fields[feature].value);
  if (count && color && shape) return { count: Number(count), color, shape };
  if (count || color || shape) throw new Error(_("Choose the count, the colour and the shape, or none of them."));
  return null;
}

export function correct(game, send, call) {
  const fields = fieldsOf("correct");
  const known = game.players.some(({ seat }) => seat === call.seat);
  say("correct", call.what);
  showCard(fields, call.card);
  offer(fields.seat, [...(known ? [] : [["", "?"]]), ...seatsOf(game)], call.seat);
  fields.verdict.options[0].disabled = Boolean(call.by_players); // Only Undo withdraws the players' ruling.
  fields.verdict.value = call.by_players ? (call.kind === "legal" ? "legal" : "illegal") : "";
  fields.seat.parentElement.hidden = call.kind === "start";
  fields.verdict.parentElement.hidden = call.kind === "start" || call.kind === "reset";
  openForm("correct", () => send({
    do: "edit", move: call.move, pile: call.pile, card: cardIn(fields), seat: fields.seat.value || null, verdict: (call.kind !== "reset" && fields.verdict.value) || null,
  }));
}

// The card landed at `t` in the video, or else just before the card of `above`.
export function missed(game, send, t, above) {
  const fields = fieldsOf("missed");
  say("missed", above
    ? _("It lies directly under the card that landed at {time}.", { time: clock(above.t) })
    : _("It landed at {time}, in the frame on screen. If it did not, cancel and step to the right frame.", { time: clock(t, 2) }));
  showCard(fields, null);
  offer(fields.seat, seatsOf(game));
  offer(fields.pile, game.piles.map((name, pile) => [pile, name]));
  fields.pile.parentElement.hidden = Boolean(above);
  const place = () => (above ? { move: above.move } : { pile: Number(fields.pile.value), at: t + game.offset_s });
  openForm("missed", () => send({ do: "add", seat: fields.seat.value, card: cardIn(fields), ...place() }));
}

export function players(game, send) {
  const names = game.players.map(({ typed }) => el("input", { value: typed, maxlength: 60, autocomplete: "off" }));
  const deal = game.players.map(({ dealt }) => el("input", { type: "number", value: dealt, min: 2, max: 58, required: true }));
  document.querySelector("#players [data-seats]").replaceChildren(...game.players.map(({ place }, i) =>
    el("div", {}, el("label", {}, place, names[i]), el("label", {}, _("Cards dealt"), deal[i]))));
  openForm("players", () => send({ do: "set-up", names: names.map(({ value }) => value), deal: deal.map(({ value }) => Number(value)) }));
}

export function outcome(game, send) {
  const { result: select } = fieldsOf("outcome");
  const wins = game.players.map(({ seat, name }) => [`win ${seat}`, _("{player} won", { player: name })]);
  const others = [["tie", _("A tie")], ["unfinished", _("It does not count")]];
  const set = game.players_result;
  offer(select, [["count", _("Go by the referee's count")], ...wins, ...others], set && [set.result, set.winner].join(" ").trim());
  openForm("outcome", () => {
    const [result, winner] = select.value.split(" ");
    return send({ do: "result", result, winner });
  });
}

export function match(game, send) {
  const { match: select } = fieldsOf("match");
  const none = _("No open match has these players. Start one under Club, or name the players to count a friendly.");
  say("match", game.counted ?? (game.ways.length ? _("A video counts only when you say so here, and only once.") : none));
  offer(select, game.ways.map(({ label }, i) => [i, label]));
  select.parentElement.hidden = document.querySelector("#match .primary").hidden = !game.ways.length;
  openForm("match", () => send({ do: "count", way: game.ways[select.value].key }));
}
