// The live page: the call in large type, what the players can answer, and what is said aloud.

import { drawBoard } from "./board.js";
import { photographed } from "./cards.js";
import { open } from "./dialog.js";
import { replay, setResult } from "./disputes.js";
import { button, draw, el, listenForKeys } from "./dom.js";
import { connect, send, session } from "./link.js";
import { invitation, setUp } from "./setup.js";
import { sound } from "./sound.js";

const STOPPED = { kind: "lost", title: "The referee has stopped", text: "Run “referee watch” again, and open the address that it prints." };
const COUNTDOWN = [["count", "Three"], ["count", "Two"], ["count", "One"], ["go", "Blink!"]];

let connected = false;
let heard = null; // The last announcement played. Those from before the page was opened are old news.
let counting = null;
let countTimer;
let refusal = null;

function order(command) {
  return () => send(command).catch(({ message }) => {
    refusal = message;
    setTimeout(() => ((refusal = null), render()), 5000);
    render();
  });
}

function countDown(step = 0) {
  clearTimeout(countTimer);
  counting = step < COUNTDOWN.length ? { kind: "ready", title: COUNTDOWN[step][1], text: "Flip your first cards together on “Blink!”" } : null;
  if (counting) {
    sound.play(...COUNTDOWN[step]);
    countTimer = setTimeout(countDown, 900, step + 1);
  }
  render();
}

function announce({ announcements }) {
  for (const said of announcements.filter(({ id }) => heard !== null && id > heard)) {
    if (said.sound === "countdown") countDown();
    else sound.play(said.sound, said.speech);
  }
  heard = announcements.at(-1).id;
}

function render() {
  const { state } = session;
  if (!state) return;
  const { game, health } = state;
  const banner = connected ? counting ?? state.banner : STOPPED;
  const accused = game?.plays.find((play) => play.move === banner.move);
  const inviting = Boolean(session.invitations.phone) && ["waiting", "lost"].includes(health.camera);
  document.getElementById("banner").className = banner.kind;
  document.getElementById("view").className = health.camera === "waiting" ? "blank" : health.camera === "lost" || !connected ? "dim" : "";
  document.body.classList.toggle("setting-up", inviting || !game?.begun);
  document.body.classList.toggle("inviting", inviting);
  draw("call", banner, () => [el("h1", {}, banner.title), el("p", {}, banner.text)]);
  draw("evidence", accused, () => accused && [photographed(accused), el("span", {}, "on"), photographed(accused.on)]);
  draw("answers", [banner, game?.id, game?.end, Boolean(counting)], () => !counting && answers(banner, game, accused));
  draw("invitation", inviting, () => inviting && [el("h2", {}, "Use a phone as the camera"), invitation("phone")]);
  drawNotices(state);
  drawControls(state);
  drawBoard(state);
}

function answers({ kind }, game, foul) {
  const countdown = button("Count us in", order({ do: "countdown" }), { key: "Space", class: "primary" });
  const stuck = (label) => button(label, order({ do: "stuck", game: game.id }), { key: "Space" });
  const change = (label) => button(label, () => setResult(session.state.game));
  switch (kind) {
    case "aiming":
    case "ready":
      return countdown;
    case "foul":
    case "race":
      return foulButtons(game, foul);
    case "stall":
      return stuck("We are stuck");
    case "tie":
      return stuck("Confirm the tie");
    case "paused":
      return button("Play on", order({ do: "pause", paused: false }), { key: "Space", class: "primary" });
    case "unsure":
      return [confirmButton(game, { key: "Space", class: "primary" }), change("No, change it")];
    case "end":
      return countdown;
  }
}

function foulButtons(game, foul) {
  return [
    button("Slow replay", () => replay(game, foul), { key: "R" }),
    button("Overrule", order({ do: "overrule", game: game.id, move: foul.move, verdict: "legal" }), { key: "O" }),
  ];
}

function confirmButton({ id, end }, attributes) {
  return button("Yes, that is right", order({ do: "result", game: id, result: end.result, winner: end.winner }), attributes);
}

function drawControls({ game, paused, banner, next }) {
  const lastFoul = game?.plays.findLast(({ kind }) => kind === "foul" || kind === "race");
  const about = { game: game?.id };
  const live = game?.playing && !paused;
  const asked = ["stall", "tie"].includes(banner.kind);
  draw("controls", [about, live, asked, paused, game?.can_undo, game?.kept, lastFoul, "move" in banner], () => [
    !asked && live && button("We are stuck", order({ do: "stuck", ...about }), { key: "Space" }),
    button(paused ? "Resume" : "Pause", order({ do: "pause", paused: !paused }), { key: "P" }),
    game && button("Undo", order({ do: "undo", ...about }), { key: "U", disabled: !game.can_undo, title: "Undo the last correction" }),
    game && button("Winner", () => setResult(session.state.game), { key: "W", title: "Set the result" }),
    lastFoul && !("move" in banner) && button("Last foul", () => replay(game, lastFoul), { key: "R" }),
    game?.kept != null && button(game.kept ? "✓ Kept" : "Keep", order({ do: "keep", ...about, keep: !game.kept }), { key: "K", title: "Never drop this game's recording" }),
  ]);
  const unnamed = !next.names.some(Boolean);
  draw("tools", [sound.muted, unnamed], () => [
    session.invitations.shared && button("Share", () => open("Open this page on another device", invitation("shared"))),
    button(sound.muted ? "Sound is off" : "Sound is on", () => sound.mute(!sound.muted), { key: "M" }),
    button("Players and rules", setUp, { key: "N", class: unnamed && "primary" }),
  ]);
}

function drawNotices({ alert, record, question, earlier, game, next }) {
  const notice = (text, ...buttons) => el("div", { class: "notice" }, el("span", {}, text), buttons);
  const silent = sound.blocked && !sound.muted;
  const doubted = earlier?.end && !earlier.end.certain && earlier;
  const settled = earlier?.end?.certain && !game.begun && earlier;
  const suggestion = !(game?.playing && game.begun) && next.suggestion && String(next.suggestion.deal) !== String(next.deal) && next.suggestion;
  const useDeal = suggestion && { do: "set-up", names: next.names, deal: suggestion.deal, foul: next.foul, penalty: next.penalty };
  draw("notices", [alert, record, question, doubted, settled, refusal, silent, useDeal], () => [
    refusal && notice(`⚠ ${refusal}`),
    alert && notice(`⚠ ${alert}`),
    // Any click lets the page make sound, so the question about recording serves for both.
    record === null
      ? notice("Record games for replays? The video has no sound, and stays on this computer.",
        button("Record games", order({ do: "record", record: true })), button("Do not record", order({ do: "record", record: false })))
      : silent && notice("The browser keeps this page silent until you click it.", button("Turn sound on", () => {}, { class: "primary" })),
    question && notice(`${question} Undo leaves them as they are.`, button("Change them", order({ do: "change-later-rounds" }))),
    doubted && notice(`The game before: ${doubted.end.words}`, confirmButton(doubted), button("No, change it", () => setResult(doubted))),
    settled && notice(`The game before: ${settled.end.words}`, button("Change it", () => setResult(settled))),
    useDeal && !next.fixture && notice(`For an even game: ${suggestion.why}`, button("Use this deal", order(useDeal))),
  ]);
}

// The page is the loudspeaker, so the laptop must not doze off while nobody touches it.
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

sound.onChange = render;
listenForKeys();
connect({
  onOpen() {
    [connected, heard] = [true, null];
    document.getElementById("video").src = `/video?since=${Date.now()}`;
  },
  onState(state) {
    announce(state);
    render();
  },
  onClose() {
    if (connected) sound.play("warning", `${STOPPED.title}.`);
    connected = false;
    render();
  },
});
