// The parts of the page that show the game: players, piles, plays, the picture and the health line.

import { drawn, emptyPlace } from "./cards.js";
import { correct } from "./disputes.js";
import { draw, el } from "./dom.js";
import { _, ngettext, pgettext } from "./language.js";
import { session } from "./link.js";
import { sound } from "./sound.js";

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

export function drawBoard({ game, next, view, health }, questioned) {
  const players = game?.players ?? next.players;
  const score = game ? game.score : next.fixture;
  const upcoming = next.fixture && game?.end && String(next.fixture.players) !== String(score?.players) && next.fixture;
  draw("match", [score, upcoming, !game?.end], () => [
    score && [el("b", {}, `${score.title}. `), game?.end || score.wins.some(Boolean) ? score.summary : score.seating],
    score?.note && el("span", { class: "muted" }, " ", score.note),
    upcoming && el("span", { class: "muted" }, " ", _("Next: {match}. {seating}", { match: upcoming.title, seating: upcoming.seating })),
  ]);
  draw("players", [players, game?.end, score], () => players.map((player) => playerTile(player, game, score)));
  draw("piles", [game?.id, game?.piles, players.length, questioned], () => game?.piles.map((top) => pile(top, top.pile === questioned)) ??
    players.map((player, i) => el("div", { class: "pile muted" }, emptyPlace(), _("pile {number}", { number: i + 1 }))));
  draw("plays", [game?.id, game?.plays], () => game?.plays.map((play) => playRow(play)).reverse());
  draw("marks", [view, players.map(({ seat, name }) => [seat, name]), game?.begun && game.playing], () => marks(view, players, game));
  draw("health", [health, Boolean(sound.voice)], () => healthLine(health));
}

function playerTile({ name, seat, left }, game, score) {
  const wins = score?.wins[score.players.indexOf(name)];
  const won = game?.end?.winner === seat;
  const note = [won ? _("★ Winner") : ngettext("card left", "cards left", left), wins > 0 && ngettext("{n} game won", "{n} games won", wins)].filter(Boolean).join(" · ");
  return el("div", { class: won ? "player winner" : "player" },
    el("div", {}, el("h2", { title: name }, el("bdi", {}, name)), el("span", { class: "muted" }, note)),
    el("span", { class: "left" }, left));
}

function pile(top, questioned) {
  const onclick = () => {
    const now = session.state.game;
    correct(now, now.plays.find((play) => play.move === top.move) ?? top);
  };
  const label = _("Pile {number}: {card}. Correct it", { number: top.pile + 1, card: top.words });
  return el("button", { class: questioned ? "pile questioned" : "pile", onclick, "aria-label": label, "data-id": `pile ${top.pile}` }, drawn(top), top.words);
}

function playRow(play) {
  const onclick = () => correct(session.state.game, play);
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
function marks({ size: [width, height], quads }, players, game) {
  document.getElementById("marks").setAttribute("viewBox", `0 0 ${width} ${height}`);
  const size = Math.max(width, height) / 26;
  const labels = players.map(({ seat, name }) => {
    const angle = (SEATS.indexOf(seat) * Math.PI) / 4;
    const [right, down] = [-Math.round(Math.sin(angle)), Math.round(Math.cos(angle))];
    const place = { x: width / 2 + right * (width / 2 - size / 2), y: height / 2 + size / 3 + down * (height / 2 - size) };
    return el("text", { ...place, "font-size": size, "text-anchor": ["start", "middle", "end"][right + 1] }, name);
  });
  const outlines = game?.begun && game.playing ? [] : quads.map((quad) => el("polygon", { points: quad.join(" ") }));
  return [outlines, labels];
}

function healthLine({ source, camera, fps, dropped, card_px, recording }) {
  const seeing = camera === "on";
  return [
    source,
    seeing ? ngettext("{n} frame a second", "{n} frames a second", fps) : source && CAMERA[camera],
    seeing && ngettext("{n} frame dropped", "{n} frames dropped", dropped),
    seeing && card_px > 0 && _("cards {length} px", { length: card_px }),
    RECORDING[recording],
    !sound.voice && _("this browser has no offline voice for this language, so calls are sounds only"),
  ].filter(Boolean).join(" · ");
}
