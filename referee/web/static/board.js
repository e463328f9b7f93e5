// The parts of the page that show the game: the scoreboard, the recap, the piles and plays, the picture and the health line.

import { drawn, emptyPlace, photographed } from "./cards.js";
import { correct } from "./correct.js";
import { button, draw, el } from "./dom.js";
import { _, ngettext, pgettext } from "./language.js";
import { session } from "./link.js";
import { replay } from "./replay.js";

const MARKS = { legal: "✓", foul: "✕", race: "✕", doubt: "?", takeback: "↩\ufe0e", reset: "↻" };
const RECORDING = {
  now: _("● recording"),
  paused: _("recording is paused"),
  "not-this-game": _("this game is not being recorded"),
  games: _("games are recorded"),
  off: _("not recording"),
};
const CAMERA = { waiting: _("connecting"), lost: _("no picture"), ended: pgettext("video", "ended") };
const SEATS = ["bottom", "bottom-left", "left", "top-left", "top", "top-right", "right", "bottom-right"];
const MOST_STARS = 5;

// `pointedAt` is the pile that a call is about.
export function drawBoard({ game, next, view, health, evening, banner }, pointedAt, details) {
  const players = game?.players ?? next.players;
  const score = game ? game.score : next.fixture;
  const upcoming = next.fixture && game?.end && String(next.fixture.players) !== String(score?.players) && next.fixture;
  const wins = players.map(({ name }, i) => (score ? score.wins[score.players.indexOf(name)] : evening?.[i]) ?? 0);
  draw("match", [score, upcoming, !game?.end], () => [
    score && [el("b", {}, `${score.title}. `), game?.end || score.wins.some(Boolean) ? score.summary : score.seating],
    score?.note && el("span", { class: "muted" }, " ", score.note),
    upcoming && el("span", { class: "muted" }, " ", _("Next: {match}. {seating}", { match: upcoming.title, seating: upcoming.seating })),
  ]);
  draw("players", [players, game?.end, Boolean(game), wins], () => players.map((player, i) => playerTile(player, game, wins[i])));
  const recapped = game?.recap && banner.kind !== "checking" && game;
  draw("recap", recapped && [game.id, game.recap, game.plays], () => recapped && recap(game));
  draw("piles", [game?.id, game?.piles, players.length, pointedAt], () => game?.piles.map((top) => pile(top, top.pile === pointedAt)) ??
    players.map((player, i) => el("div", { class: "pile muted" }, emptyPlace(), _("pile {number}", { number: i + 1 }))));
  draw("plays", [game?.id, game?.plays], () => game?.plays.map((play) => playRow(play)).reverse());
  const outlined = banner.outline ? [banner.outline] : game?.begun && game.playing ? [] : view.quads;
  draw("marks", [view.size, outlined, players.map(({ seat, name }) => [seat, name])], () => marks(view.size, outlined, players));
  draw("health", [health, details], () => healthLine(health, details));
}

function playerTile({ name, seat, left, dealt }, game, wins) {
  const won = game?.decided && game.end.winner === seat;
  const stars = wins > MOST_STARS ? `★ ${wins}` : "★".repeat(wins);
  return el("div", { class: won ? "player winner" : "player" },
    el("div", {},
      el("h2", { title: name, style: `--letters: ${name.length}` }, el("bdi", {}, name)),
      el("p", { class: "wins", role: "img", "aria-label": ngettext("{n} game won", "{n} games won", wins) }, stars)),
    el("div", { class: "count" },
      el("span", { class: "left" }, game ? left : dealt),
      el("span", { class: "muted" }, game ? ngettext("card left", "cards left", left) : _("cards to deal"))));
}

// The fouls that stayed in the piles and the likely ones, each with its two cards. Choosing one corrects it.
function recap(game) {
  const { fouls, doubts, checked, tally } = game.recap;
  const passed = [...fouls, ...doubts].map((move) => game.plays.find((play) => play.move === move && play.on));
  return [
    checked && el("p", { class: "checked" }, el("b", {}, "✓ ", fouls.length ? _("The piles have been checked.") : _("No foul was found in the piles.")), " ", tally),
    passed.length > 0 && el("ul", {}, passed.map((play) => el("li", { class: play.kind },
      el("button", { onclick: () => correctPlay(play), title: `${play.what} ${play.why}` },
        photographed(play), el("span", { class: "muted" }, pgettext("one card on another", "on")), photographed(play.on),
        el("span", { class: "about" }, el("b", {}, play.title), !play.check && play.seat && el("bdi", {}, play.who), el("span", { class: "muted" }, play.clock)))))),
  ];
}

function correctPlay(play) {
  const { game } = session.state;
  const filmed = play.clock && (play.check || ["foul", "race"].includes(play.kind));
  correct(game, play, filmed ? [button(_("Slow replay"), () => replay(game, play))] : []);
}

function pile(top, pointedAt) {
  const onclick = () => correctPlay(session.state.game.plays.find((play) => play.move === top.move && play.on) ?? top);
  const label = _("Pile {number}: {card}. Correct it", { number: top.pile + 1, card: top.words });
  return el("button", { class: pointedAt ? "pile questioned" : "pile", onclick, "aria-label": label, "data-id": `pile ${top.pile}` }, drawn(top), top.words);
}

function playRow(play) {
  const onclick = () => correctPlay(play);
  const call = { call: play.title };
  const title = play.added ? _("{call} (added)", call) : play.corrected ? _("{call} (corrected)", call) : play.title;
  return el("li", { class: play.kind },
    el("button", { onclick, title: `${play.what} ${play.why}`, "data-id": `${play.move} ${play.words}` },
      el("span", { class: "muted" }, play.clock),
      el("b", {}, !play.check && play.who),
      el("span", {}, play.words),
      el("span", { class: "verdict" }, `${MARKS[play.kind]} ${title}`)));
}

// Names stand at their seats, so that the players can see whether the referee has them the right way round.
function marks([width, height], quads, players) {
  document.getElementById("marks").setAttribute("viewBox", `0 0 ${width} ${height}`);
  const size = Math.max(width, height) / 26;
  const labels = players.map(({ seat, name }) => {
    const angle = (SEATS.indexOf(seat) * Math.PI) / 4;
    const [right, down] = [-Math.round(Math.sin(angle)), Math.round(Math.cos(angle))];
    const place = { x: width / 2 + right * (width / 2 - size / 2), y: height / 2 + size / 3 + down * (height / 2 - size) };
    return el("text", { ...place, "font-size": size, "text-anchor": ["start", "middle", "end"][right + 1] }, name);
  });
  return [quads.map((quad) => el("polygon", { points: quad.join(" ") })), labels];
}

function healthLine({ source, camera, fps, dropped, card_px, recording }, details) {
  const measured = details && camera === "on";
  return [
    source,
    measured ? ngettext("{n} frame a second", "{n} frames a second", fps) : source && CAMERA[camera],
    measured && ngettext("{n} frame dropped", "{n} frames dropped", dropped),
    measured && card_px > 0 && _("cards {length} px", { length: card_px }),
    RECORDING[recording],
  ].filter(Boolean).join(" · ");
}
