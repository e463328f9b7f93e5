// The dialogs that only the review has. Each is given the game as it stands.

import { finish, open, select } from "/static/dialog.js";
import { el } from "/static/dom.js";
import { _ } from "/static/language.js";

const nameTheButton = (label) => (document.querySelector("dialog .primary").textContent = label);
const closing = (then) => () => {
  document.querySelector("dialog").close();
  then();
};

// `guess` is a deal to offer in place of the one that stands.
export function players(game, guess) {
  const names = game.players.map(({ typed }) => el("input", { value: typed, maxlength: 60, autocomplete: "off" }));
  const deal = game.players.map(({ dealt }) => el("input", { type: "number", value: guess ?? dealt, min: 2, max: 58, required: true }));
  open(_("Names and deal"), [
    el("p", { class: "muted" }, _("Seats are named by where they are in the picture. The deal counts the opening card too.")),
    game.players.map(({ place }, i) => el("div", { class: "seated" }, el("label", {}, place, names[i]), el("label", {}, _("Cards dealt"), deal[i]))),
  ], () => finish({ do: "set-up", names: names.map(({ value }) => value), deal: deal.map(({ value }) => Number(value)) }));
}

export function match(game) {
  const none = _("No open match has these players. Start one under Club, or name the players to count a friendly.");
  const about = el("p", {}, game.counted ?? (game.ways.length ? _("A video counts only when you say so here, and only once.") : none));
  if (!game.ways.length) return open(_("Count in a match"), about);
  const way = select(_("Match"), game.ways.map(({ label }, i) => [i, label]));
  open(_("Count in a match"), [about, way], () => finish({ do: "count", way: game.ways[way.value].key }));
  nameTheButton(_("Count it"));
}

export function piles(choose) {
  open(_("Check the piles"), [
    el("p", {}, _("Film the piles being dealt out again, face up and one card at a time, each pile onto a place of its own. Do not shuffle them first.")),
    el("p", { class: "muted" }, _("Every play that stayed in a pile then gets a verdict. That video is not kept.")),
  ], closing(choose));
  nameTheButton(_("Choose a video"));
}

// `make` is given the kind of file, and a note.
export function download(game, make) {
  const kinds = [
    ["report", _("Report"), _("One page with every call, its pictures and your corrections, to send to the other player.")],
    game.has_video && ["annotate", _("Annotated video"), _("The video with the calls drawn on it.")],
    ["csv", _("Spreadsheet (CSV)"), _("One row for each call.")],
    game.has_video && ["bug-report", _("Bug report"), _("For the referee's developers: a silent clip around the frame on screen, and what was seen in it. Nothing is sent.")],
    game.has_video && game.score && ["truth", _("Checked game"), _("For the referee's developers: the video and what truly happened in it, with no sound and no names. Nothing is sent.")],
  ].filter(Boolean);
  const note = el("input", { maxlength: 1000 });
  open(_("Download"), [
    kinds.map(([value, name, use], i) => el("label", { class: "choice" },
      el("input", { type: "radio", name: "kind", value, checked: i === 0 }),
      el("span", {}, el("b", {}, name), " ", el("small", { class: "muted" }, use)))),
    el("label", { class: "note" }, _("What really happened"), note),
  ], closing(() => make(document.querySelector("dialog [name=kind]:checked").value, note.value)));
  nameTheButton(_("Download"));
}
