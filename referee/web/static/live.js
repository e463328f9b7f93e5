// The live page: the call in large type, what the players can answer, and what is said aloud.

import { drawBoard } from "./board.js";
import { photographed } from "./cards.js";
import { addCard, setResult } from "./correct.js";
import { allowSpeech, stayAwake } from "./device.js";
import { open } from "./dialog.js";
import { button, draw, el, listenForKeys } from "./dom.js";
import { _, pgettext } from "./language.js";
import { connect, session } from "./link.js";
import { drawNotices, onRefusal, order, whoWon } from "./notices.js";
import { replay } from "./replay.js";
import { correctPlayers, invitation, setUp } from "./setup.js";
import { sound } from "./sound.js";
import { drawWelcome } from "./welcome.js";

const STOPPED = { kind: "lost", title: _("The referee has stopped"), text: _("Nothing is being judged.") };
const COUNTDOWN = [["count", _("Three")], ["count", _("Two")], ["count", _("One")], ["go", _("Blink!")]];
const BEAT_MS = 750;
const LONG_TITLE = 24;
const QUESTIONS = ["question", "reset-question"];

let connected = false;
let heard = null; // The last announcement played. Those from before the page was opened are old news.
let counting = null;
let details = sessionStorage.getItem("details") === "yes";

function countDown() {
  const show = (title) => () => {
    counting = title && { kind: "count", title, text: session.state.game?.playing ? "" : _("Flip your first cards together on “Blink!”") };
    render();
  };
  for (const [name, word] of COUNTDOWN) sound.say({ sound: name, speech: word, beatMs: BEAT_MS, onStart: show(word), onEnd: show(null) });
}

function announce({ announcements }) {
  for (const said of announcements.filter(({ id }) => heard !== null && id > heard)) {
    sound.say(said);
    if (said.sound === "countdown") countDown();
  }
  heard = announcements.at(-1).id;
}

function showDetails() {
  details = !details;
  sessionStorage.setItem("details", details ? "yes" : "no");
  render();
}

function render() {
  const { state } = session;
  if (!state) return;
  const { game, health } = state;
  const banner = connected ? counting ?? state.banner : STOPPED;
  const play = game?.plays.find(({ move, on }) => on && move === banner.move);
  const asking = QUESTIONS.includes(banner.kind);
  const inviting = Boolean(session.invitations.phone) && ["waiting", "lost"].includes(health.camera);
  const welcoming = drawWelcome(state);
  Object.assign(document.getElementById("banner"), { className: banner.kind, hidden: banner.kind === "playing" || (welcoming && Boolean(banner.idle)) });
  document.getElementById("view").className = health.camera === "waiting" ? "blank" : health.camera === "lost" || !connected ? "dim" : "";
  for (const [name, holds] of Object.entries({ details, inviting, welcoming, racing: Boolean(game?.playing && game.begun) })) document.body.classList.toggle(name, holds);
  draw("call", banner, () => [
    el("h1", { class: banner.title.length > LONG_TITLE && "long" }, banner.title),
    banner.text && el("p", {}, banner.text),
    banner.remedy && el("p", { class: "remedy" }, banner.remedy),
    "share" in banner && el("progress", { value: banner.share }),
  ]);
  draw("evidence", [play, asking], () => play && [photographed(play), !asking && [el("span", {}, pgettext("one card on another", "on")), photographed(play.on)]]);
  draw("answers", [banner.kind, banner.link, banner.move, health.camera, game?.id, game?.end, game?.checkable, game?.may_be_over, game?.end && game.players], () => answers(banner, game, play));
  draw("invitation", inviting, () => inviting && [el("h2", {}, _("Use a phone as the camera")), invitation("phone")]);
  drawNotices(state, welcoming);
  drawControls(state);
  drawBoard(state, play?.pile, details);
}

function answers({ kind, link }, game, play) {
  const countdown = session.state.health.camera !== "ended" && button(_("Count us in"), order({ do: "countdown" }), { key: "Space" });
  const check = (label, primary) => game.checkable && button(label, order({ do: "check-piles", game: game.id }), { key: "C", class: primary && "primary" });
  const endCheck = (label, how, attributes) => button(label, order({ do: "end-check", how }), attributes);
  const stuck = (label) => button(label, order({ do: "stuck", game: game.id }), { key: "Space" });
  const answer = (label, verdict, key) => button(label, order({ do: "edit", game: game.id, move: play.move, verdict }), { key });
  switch (kind) {
    case "waiting":
      return link && el("a", { class: "button primary", href: link }, _("Choose a camera"));
    case "aiming":
    case "ready":
      return [link && el("a", { class: "button primary", href: link }, _("Fix it")), !game?.begun && countdown];
    case "foul":
    case "race":
    case "oops":
      return [button(_("Slow replay"), () => replay(game, play), { key: "R" }), answer(_("Overrule"), "legal", "O")];
    case "question":
      return [answer(_("It matches"), "legal", "Y"), answer(_("It is a foul"), "illegal", "F")];
    case "reset-question":
      return [answer(_("We were stuck"), "reset", "S"), answer(_("It matches"), "legal", "Y"), answer(_("It is a foul"), "illegal", "F")];
    case "stall":
    case "tie":
      return [
        stuck(kind === "tie" ? _("Confirm the tie") : _("We are stuck")),
        game.may_be_over && button(_("Somebody has won"), () => setResult(session.state.game)),
        check(_("Check the piles")),
      ];
    case "paused":
      return button(_("Play on"), order({ do: "pause", paused: false }), { key: "Space", class: "primary" });
    case "unsure":
      return [whoWon(game, true), check(_("Check the piles"))];
    case "end":
    case "void":
      return [check(_("Check the piles")), countdown];
    case "checking":
      return [endCheck(_("That was all"), "finish", { key: "Space" }), endCheck(_("Cancel"), "cancel")];
    case "refused":
      return [check(_("Try again"), true), endCheck(_("Close"), "cancel")];
    case "asking":
      return [endCheck(_("Go by the piles"), "accept", { class: "primary" }), endCheck(_("Leave it as it is"), "cancel")];
  }
}

function drawControls({ game, paused, banner, health }) {
  const lastFoul = game?.plays.findLast(({ kind }) => kind === "foul" || kind === "race");
  const about = { game: game?.id };
  const live = game?.playing && !paused && !["stall", "tie"].includes(banner.kind);
  const pausable = paused || !["waiting", "ended"].includes(health.camera);
  const now = (show) => () => show(session.state.game);
  draw("controls", [about, game?.revision, !game?.end, game?.kept, game?.review, lastFoul, "move" in banner], () => game && [
    button(_("Undo"), order({ do: "undo", ...about, revision: game.revision }), { key: "U", disabled: !game.can_undo, title: _("Undo the last correction") }),
    game.can_redo && button(_("Redo"), order({ do: "redo", ...about, revision: game.revision })),
    button(_("Add a card"), now(addCard), { key: "A", title: _("Add a card that the referee missed") }),
    button(_("Winner"), now(setResult), { key: "W", title: _("Set the result") }),
    game.end && button(_("Correct the players"), now(correctPlayers)),
    lastFoul && !("move" in banner) && button(_("Last foul"), () => replay(game, lastFoul), { key: "R" }),
    // In a tab of its own, because this one is the loudspeaker.
    game.review && el("a", { class: "button", href: game.review, target: "_blank" }, _("Review this game")),
    game.kept != null && button(game.kept ? _("✓ Kept") : _("Keep"), order({ do: "keep", ...about, keep: !game.kept }), { key: "K", title: _("Never drop this game's recording") }),
  ]);
  draw("switches", [about, live, game?.begun, pausable, paused, details, sound.muted, session.invitations.shared], () => [
    live && button(_("We are stuck"), order({ do: "stuck", ...about }), { key: game.begun && "Space" }), // Until then, it counts them in.
    pausable && button(paused ? _("Resume") : pgettext("button", "Pause"), order({ do: "pause", paused: !paused }), { key: "P" }),
    session.invitations.shared && button(_("Share"), () => open(_("Open this page on another device"), invitation("shared"))),
    button(sound.muted ? _("Sound is off") : _("Sound is on"), () => sound.mute(!sound.muted), { key: "M" }),
    button(_("Players and rules"), setUp, { key: "N" }),
    button(_("Details"), showDetails, { key: "D", "aria-pressed": String(details) }),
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
