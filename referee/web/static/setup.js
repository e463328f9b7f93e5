// The form for who is playing, the deal, the house rule and recording.

import { finish, group, open, row, select } from "./dialog.js";
import { button, el, present } from "./dom.js";
import { session } from "./link.js";

const SEATS = { 2: ["Bottom or left", "Top or right"], 3: ["Bottom", "Next clockwise", "Last clockwise"] };
const evenDeal = (players) => Array(players).fill(60 / players);

export function setUp() {
  const { next, record } = session.state;
  const seats = el("fieldset");
  const values = (type) => [...seats.querySelectorAll(`[type=${type}]`)].map((input) => input.value);
  const [names, deal] = [() => values("text"), () => values("number").map(Number)];

  function seat(people, cards) {
    const rotate = (list) => [...list.slice(1), list[0]];
    const { suggestion, fixture } = next;
    const suggested = () => names().map((name) => suggestion.deal[suggestion.players.indexOf(name.trim())] ?? 30);
    const other = people.length === 2 ? 3 : 2;
    seats.replaceChildren(...present([
      el("legend", {}, "Players, clockwise from the bottom of the picture"),
      people.map((name, i) => el("div", { class: "seat" },
        el("input", {
          type: "text", value: name, placeholder: SEATS[people.length][i], "aria-label": `Player ${i + 1}`,
          list: "known", maxlength: 60, readonly: Boolean(fixture), autocomplete: "off",
        }),
        el("label", {}, el("input", { type: "number", value: cards[i], min: 2, max: 58, required: true, "aria-label": `Cards for player ${i + 1}` }), "cards"))),
      row(
        button(other === 3 ? "Swap seats" : "Move round", () => seat(rotate(names()), rotate(deal()))),
        !fixture && button(other === 3 ? "Three players" : "Two players", () => seat([...names(), ""].slice(0, other), evenDeal(other))),
        button("Even deal", () => seat(names(), evenDeal(people.length))),
        suggestion && other === 3 && button("Suggested deal", () => seat(names(), suggested()))),
      suggestion && other === 3 && el("p", { class: "muted" }, suggestion.why),
    ]));
    seats.querySelector("input").focus();
  }

  const foul = select("After a foul", [["take-back", "Take the card back"], ["stand", "Let it stand"], ["penalty", "A penalty"]], next.foul);
  const penalty = el("input", { type: "number", value: next.penalty, min: 1, max: 10, required: true });
  const penaltyLabel = el("label", { hidden: next.foul !== "penalty" }, "of", penalty, "cards");
  foul.onchange = () => (penaltyLabel.hidden = foul.value !== "penalty");
  const recording = el("input", { type: "checkbox", checked: Boolean(record) });

  seat(next.names, next.deal);
  open("Players and rules", [
    seats,
    el("datalist", { id: "known" }, next.known.map((name) => el("option", { value: name }))),
    group("After a foul", row(foul, penaltyLabel)),
    el("label", {}, recording, "Record games on this computer"),
    !next.fixture && el("p", { class: "muted" }, "For a match or a tournament, go to ", el("a", { href: "/club" }, "Club"), "."),
  ], () => {
    const even = String(deal()) === String(evenDeal(deal().length));
    finish(
      { do: "set-up", names: names(), deal: even && !next.fixture?.deal ? null : deal(), foul: foul.value, penalty: Number(penalty.value) },
      recording.checked !== Boolean(record) && { do: "record", record: recording.checked });
  });
}

export function invitation(kind) {
  const { address, qr } = session.invitations[kind];
  const steps = kind === "phone"
    ? ["Join the phone to the same Wi-Fi, and scan the code.",
      "Its browser warns that the connection is not private, because this computer signed its own certificate. Choose Advanced or Show Details, and go on.",
      "Allow the camera, and prop the phone above the table."]
    : ["Join the same Wi-Fi, and scan the code.", "Anyone who has it can watch the table and correct the game."];
  return el("div", {},
    el("img", { class: "qr", src: qr, alt: `QR code for ${address}` }),
    el("ol", { class: "steps" }, steps.map((step) => el("li", {}, step))),
    el("p", { class: "address muted" }, address));
}
