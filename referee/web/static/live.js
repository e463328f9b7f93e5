// The live page: the call in large type, what the players can answer, and what is said aloud.

import { drawBoard } from "./board.js";
import { photographed } from "./cards.js";
import { allowSpeech, stayAwake } from "./device.js";
import { open } from "./dialog.js";
import { addCard, replay, setResult } from "./disputes.js";
import { button, draw, el, listenForKeys } from "./dom.js";
import { _, pgettext } from "./language.js";
import { connect, session } from "./link.js";
import { confirmButton, drawNotices, onRefusal, order } from "./notices.js";
import { invitation, setUp } from "./setup.js";
import { sound } from "./sound.js";

const STOPPED = { kind: "lost", title: _("The referee has stopped"), text: _("Nothing is being judged.") };
const COUNTDOWN = [["count", _("Three")], ["count", _("Two")], ["count", _("One")], ["go", _("Blink!")]];
const LONG_TITLE = 30;
const QUESTIONS = ["question", "reset-question"];

let connected = false;
let heard = null; // The last announcement played. Those from before the page was opened are old news.
let counting = null;
let countTimer;

function countDown(step = 0) {
  clearTimeout(countTimer);
  counting = step < COUNTDOWN.length ? { kind: "ready", title: COUNTDOWN[step][1], text: _("Flip your first cards together on “Blink!”") } : null;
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
  const play = game?.plays.find(({ move }) => move === banner.move);
  const asking = QUESTIONS.includes(banner.kind);
  const inviting = Boolean(session.invitations.phone) && ["waiting", "lost"].includes(health.camera);
  document.getElementById("banner").className = banner.kind;
  document.getElementById("view").className = health.camera === "waiting" ? "blank" : health.camera === "lost" || !connected ? "dim" : "";
  document.body.classList.toggle("setting-up", !game?.begun);
  document.body.classList.toggle("inviting", inviting);
  draw("call", banner, () => [el("h1", { class: banner.title.length > LONG_TITLE && "long" }, banner.title), el("p", {}, banner.text)]);
  draw("evidence", [play, asking], () => play && [photographed(play), !asking && [el("span", {}, pgettext("one card on another", "on")), photographed(play.on)]]);
  draw("answers", [banner, game?.id, game?.end, Boolean(counting)], () => !counting && answers(banner, game, play));
  draw("invitation", inviting, () => inviting && [el("h2", {}, _("Use a phone as the camera")), invitation("phone")]);
  drawNotices(state);
  drawControls(state);
  drawBoard(state, asking ? play?.pile : null);
}

function answers({ kind, link }, game, play) {
  const countdown = button(_("Count us in"), order({ do: "countdown" }), { key: "Space", class: !link && "primary" });
  const stuck = (label) => button(label, order({ do: "stuck", game: game.id }), { key: "Space" });
  const answer = (label, verdict, key) => button(label, order({ do: "answer", game: game.id, move: play.move, verdict }), { key });
  switch (kind) {
    case "waiting":
      return link && el("a", { class: "button primary", href: link }, _("Choose a camera"));
    case "aiming":
    case "ready":
      return [link && el("a", { class: "button primary", href: link }, _("Fix it")), countdown];
    case "foul":
    case "race":
    case "oops":
      return [
        button(_("Slow replay"), () => replay(game, play), { key: "R" }),
        button(_("Overrule"), order({ do: "overrule", game: game.id, move: play.move, verdict: "legal" }), { key: "O" }),
      ];
    case "question":
      return [answer(_("It matches"), "legal", "Y"), answer(_("It is a foul"), "illegal", "F")];
    case "reset-question":
      return [answer(_("We were stuck"), "reset", "S"), answer(_("It matches"), "legal", "Y"), answer(_("It is a foul"), "illegal", "F")];
    case "stall":
      return stuck(_("We are stuck"));
    case "tie":
      return stuck(_("Confirm the tie"));
    case "paused":
      return button(_("Play on"), order({ do: "pause", paused: false }), { key: "Space", class: "primary" });
    case "unsure":
      return [confirmButton(game, { key: "Space", class: "primary" }), button(_("No, change it"), () => setResult(session.state.game))];
    case "end":
      return [countdown, game.end.by_players && button(_("Go by the count"), order({ do: "result", game: game.id, result: "count" }))];
  }
}

function drawControls({ game, paused, banner, next }) {
  const lastFoul = game?.plays.findLast(({ kind }) => kind === "foul" || kind === "race");
  const about = { game: game?.id };
  const live = game?.playing && !paused;
  const asked = ["stall", "tie"].includes(banner.kind);
  draw("controls", [about, live, asked, paused, game?.corrections, game?.kept, game?.review, lastFoul, "move" in banner], () => [
    !asked && live && button(_("We are stuck"), order({ do: "stuck", ...about }), { key: "Space" }),
    button(paused ? _("Resume") : pgettext("button", "Pause"), order({ do: "pause", paused: !paused }), { key: "P" }),
    game && button(_("Undo"), order({ do: "undo", ...about, corrections: game.corrections }), { key: "U", disabled: !game.can_undo, title: _("Undo the last correction") }),
    game && button(_("Add a card"), () => addCard(session.state.game), { key: "A", title: _("Add a card that the referee missed") }),
    game && button(_("Winner"), () => setResult(session.state.game), { key: "W", title: _("Set the result") }),
    lastFoul && !("move" in banner) && button(_("Last foul"), () => replay(game, lastFoul), { key: "R" }),
    // In a tab of its own, because this one is the loudspeaker.
    game?.review && el("a", { class: "button", href: game.review, target: "_blank" }, _("Review this game")),
    game?.kept != null && button(game.kept ? _("✓ Kept") : _("Keep"), order({ do: "keep", ...about, keep: !game.kept }), { key: "K", title: _("Never drop this game's recording") }),
  ]);
  const unnamed = !next.names.some(Boolean);
  draw("switches", [sound.muted, unnamed, session.invitations.shared], () => [
    session.invitations.shared && button(_("Share"), () => open(_("Open this page on another device"), invitation("shared"))),
    button(sound.muted ? _("Sound is off") : _("Sound is on"), () => sound.mute(!sound.muted), { key: "M" }),
    button(_("Players and rules"), setUp, { key: "N", class: unnamed && "primary" }),
  ]);
}

stayAwake(); // The page is the loudspeaker, so the laptop must not doze off while nobody touches it.
allowSpeech();
sound.onChange = render;
onRefusal(render);
listenForKeys();
connect({
  onOpen() {
    if (connected) return;
    [connected, heard] = [true, null];
    document.getElementById("video").src = `/video?since=${Date.now()}`;
  },
  onState(state) {
    announce(state);
    render();
  },
  onClose() {
    if (connected) sound.play("warning", STOPPED.title);
    connected = false;
    render();
  },
});
