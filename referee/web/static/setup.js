// The form for who is playing, the deal, the house rules and recording.

import { finish, group, open, row, select } from "./dialog.js";
import { button, el, present } from "./dom.js";
import { _, colorName } from "./language.js";
import { session } from "./link.js";

export const SEATS = { 2: [_("Bottom or left"), _("Top or right")], 3: [_("Bottom"), _("Next clockwise"), _("Last clockwise")] };
const evenDeal = (players) => Array(players).fill(60 / players);
const checkbox = (checked) => el("input", { type: "checkbox", checked: Boolean(checked) });

// For the game in progress and those to come. A game that was over when the form opened stays as it was.
export function setUp() {
  const { game, next, record, gentle, last_over: since } = session.state;
  const now = game?.playing && game.begun ? game.set_up : next;
  const [seats, rules] = [seating(now, next.suggestion), houseRules(now)];
  const [recording, soft] = [checkbox(record), checkbox(gentle)];
  open(_("Players and rules"), [
    seats.part,
    knownNames(next),
    rules.part,
    el("label", {}, soft, _("Gentle, for children: kind words, and no whistle")),
    el("label", {}, recording, _("Record games on this computer")),
    !next.fixture && el("a", { href: "/club" }, _("Start a match or a tournament")),
  ], () => finish(
    { do: "line-up", since, ...seats.read(), ...rules.read() },
    soft.checked !== gentle && { do: "gentle", gentle: soft.checked },
    recording.checked !== Boolean(record) && { do: "record", record: recording.checked }));
  seats.part.querySelector("input").focus();
}

export function correctPlayers(game) {
  const seats = seating(game.set_up, null, true);
  open(_("Who played this game, and with how many cards?"), [seats.part, knownNames(session.state.next)],
    () => finish({ do: "set-up", game: game.id, ...seats.read() }));
}

const knownNames = (next) => el("datalist", { id: "known" }, next.known.map((name) => el("option", { value: name })));

function seating({ names: given, deal: dealt, fixture }, suggestion, played = false) {
  const part = el("fieldset");
  const values = (type) => [...part.querySelectorAll(`[type=${type}]`)].map((input) => input.value);
  const [names, deal] = [() => values("text"), () => values("number").map(Number)];
  const rotate = (list) => [...list.slice(1), list[0]];
  const suggested = () => names().map((name) => suggestion.deal[suggestion.players.indexOf(name.trim())] ?? 30);

  function seat(people, cards) {
    const two = people.length === 2;
    part.replaceChildren(...present([
      el("legend", {}, _("Players, clockwise from the bottom of the picture")),
      people.map((name, i) => el("div", { class: "seat" },
        el("input", {
          type: "text", value: name, placeholder: SEATS[people.length][i], "aria-label": _("Player {number}", { number: i + 1 }),
          list: "known", maxlength: 60, readonly: Boolean(fixture), autocomplete: "off",
        }),
        el("label", {}, _("Cards"), el("input", { type: "number", value: cards[i], min: 2, max: 58, required: true, "aria-label": _("Cards for player {number}", { number: i + 1 }) })))),
      row(
        button(two ? _("Swap seats") : _("Move round"), () => seat(rotate(names()), rotate(deal()))),
        !fixture && !played && button(two ? _("Three players") : _("Two players"), () => seat([...names(), ""].slice(0, two ? 3 : 2), evenDeal(two ? 3 : 2))),
        button(_("Even deal"), () => seat(names(), evenDeal(people.length))),
        suggestion && two && button(_("Suggested deal"), () => seat(names(), suggested()))),
      suggestion && two && el("p", { class: "muted" }, suggestion.why ?? suggestion.words),
    ]));
    part.querySelector("input").focus();
  }

  seat(given, dealt);
  const isEven = () => String(deal()) === String(evenDeal(deal().length));
  return { part, read: () => ({ names: names(), deal: isEven() && !fixture ? null : deal() }) };
}

function houseRules(now) {
  const foul = select(_("After a foul"), [
    ["take-back", _("Stop, and take it back")], ["penalty", _("Stop, with a penalty")], ["stand", _("Call it, and play on")], ["at-end", _("Tell us at the end")],
  ], now.foul);
  const penalty = el("input", { type: "number", value: now.penalty, min: 1, max: 10, required: true });
  const alarm = select(_("Ask “Stuck?”"), [["pace", _("By our own pace")], ["fixed", _("After a set time")], ["off", _("Never")]],
    !now.stall_alarm ? "off" : now.stall_s ? "fixed" : "pace");
  const seconds = el("input", { type: "number", value: now.stall_s ?? 8, min: 0.1, max: 600, step: "any", required: true });
  const known = new Set([...Object.keys(session.deck.colors), ...(now.same_colors ?? [])]);
  const colors = [["", _("None")], ...[...known].map((color) => [color, colorName(color)])];
  const alike = [_("One colour"), _("The other colour")].map((label, i) => select(label, colors, now.same_colors?.[i]));
  const ask = checkbox(now.ask);

  // A choice, and the number that one of its values needs.
  function withNumber(choice, value, label, input) {
    const shown = el("label", { hidden: choice.value !== value }, label, input);
    choice.onchange = () => (shown.hidden = choice.value !== value);
    return row(choice, shown);
  }

  const part = [
    el("div", { class: "pair" },
      group(_("After a foul"), withNumber(foul, "penalty", _("Cards"), penalty)),
      group(_("Ask “Stuck?”"), withNumber(alarm, "fixed", _("Seconds"), seconds))),
    group(_("Two colours that count as one, for a colour-blind player"), row(alike)),
    el("label", {}, ask, _("When unsure of a foul, ask us to look under the card")),
  ];
  const pair = () => alike.map(({ value }) => value);
  const read = () => ({
    foul: foul.value,
    penalty: Number(penalty.value),
    stall_alarm: alarm.value !== "off",
    stall_s: alarm.value === "fixed" ? Number(seconds.value) : null,
    ask: ask.checked,
    ...(String(pair()) === String(now.same_colors) ? {} : { same_colors: pair().some(Boolean) ? pair() : null }),
  });
  return { part, read };
}

export function invitation(kind) {
  const { address, qr } = session.invitations[kind];
  const steps = kind === "phone"
    ? [_("Join the phone to the same Wi-Fi, and scan the code."),
      _("Its browser warns that the connection is not private, because this computer signed its own certificate. Choose Advanced or Show Details, and go on."),
      _("Allow the camera, and prop the phone where it sees the table.")]
    : [_("Join the same Wi-Fi, and scan the code."), _("Anyone who has it can watch the table and correct the game.")];
  return el("div", {},
    el("img", { class: "qr", src: qr, alt: _("QR code for {address}", { address }) }),
    el("ol", { class: "steps" }, steps.map((step) => el("li", {}, step))),
    el("p", { class: "address muted", translate: "no" }, address));
}
