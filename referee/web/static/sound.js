// Sounds and speech. Every sound is made here from a few notes, and only voices on this device are used.

import { localVoice } from "./language.js";

// Each note is [hertz, start, length], in seconds.
const SOUNDS = {
  // Two notes that beat against each other make the trill of the pea.
  whistle: { wave: "sine", volume: 0.4, notes: [[2830, 0, 0.26], [2868, 0, 0.26]] },
  foul: { wave: "sawtooth", volume: 0.5, notes: [[233, 0, 0.16], [247, 0, 0.16], [175, 0.19, 0.3], [185, 0.19, 0.3]] },
  race: { wave: "sine", volume: 0.4, notes: [[587, 0, 0.14], [440, 0.13, 0.25]] },
  oops: { wave: "sine", volume: 0.35, notes: [[659, 0, 0.12], [523, 0.12, 0.12], [587, 0.26, 0.25]] },
  question: { wave: "sine", volume: 0.22, notes: [[494, 0, 0.12], [622, 0.14, 0.22]] },
  stall: { wave: "triangle", volume: 0.4, notes: [[392, 0, 0.16], [523, 0.18, 0.3]] },
  start: { wave: "sine", volume: 0.3, notes: [[880, 0, 0.12]] },
  end: { wave: "triangle", volume: 0.5, notes: [[523, 0, 0.15], [659, 0.13, 0.15], [784, 0.26, 0.15], [1047, 0.39, 0.5]] },
  warning: { wave: "square", volume: 0.15, notes: [[660, 0, 0.1], [660, 0.18, 0.1], [660, 0.36, 0.1]] },
  done: { wave: "sine", volume: 0.2, notes: [[740, 0, 0.07]] },
  count: { wave: "sine", volume: 0.4, notes: [[440, 0, 0.12]] },
  go: { wave: "sine", volume: 0.5, notes: [[880, 0, 0.4]] },
};
const RATE = 1.1;
const WORDS_AFTER = 0.6; // Of the sound's length.

// An iPhone's silent switch mutes any other kind of session.
if (navigator.audioSession) navigator.audioSession.type = "playback";
const audio = new AudioContext();
const speech = window.speechSynthesis;
const waiting = [];
let turn = null;

export const sound = {
  muted: localStorage.getItem("muted") === "yes",
  onChange: () => {},

  // Browsers keep a page silent until it has been clicked or typed in.
  get blocked() {
    return audio.state !== "running";
  },

  get voice() {
    return localVoice();
  },

  mute(muted) {
    this.muted = muted;
    localStorage.setItem("muted", muted ? "yes" : "no");
    waiting.length = 0;
    turn?.cut();
    this.play("done");
    this.onChange();
  },

  play(name, words = "") {
    this.say({ sound: name, speech: words });
  },

  // The one queue. An `urgent` thing sounds at once, drops all that waits, and cuts off any words but an `instruction`.
  // One with a `beatMs` is spoken on its sound, and keeps its turn for that long.
  say(said) {
    if (said.urgent) {
      waiting.length = 0;
      if (!turn?.instruction) turn?.cut();
    }
    const rungMs = said.urgent || !said.speech ? sounded(said.sound) : null;
    if (said.speech) waiting.push({ ...said, rungMs });
    takeTurns();
  },
};

const silent = () => sound.muted || sound.blocked;
const sounded = (name) => (name in SOUNDS && !silent() ? 1000 * ring(SOUNDS[name]) : 0);
const after = (ms) => new Promise((done) => setTimeout(done, ms));

async function takeTurns() {
  if (turn || !waiting.length) return;
  const said = waiting.shift();
  let wasCut = false;
  const cut = new Promise((done) => {
    turn = { instruction: said.instruction, cut: () => ((wasCut = true), speech?.cancel(), done()) };
  });
  const rungMs = said.rungMs ?? sounded(said.sound);
  said.onStart?.();
  const spoken = after(said.beatMs ? 0 : rungMs * WORDS_AFTER).then(() => wasCut || speak(said.speech));
  await Promise.race([cut, said.beatMs ? after(said.beatMs) : spoken]);
  said.onEnd?.();
  turn = null;
  takeTurns();
}

// Some voices never report the end of a sentence, so there is a limit to the wait.
function speak(words) {
  if (silent() || !sound.voice) return null;
  const sentence = Object.assign(new SpeechSynthesisUtterance(words), { rate: RATE, lang: sound.voice.lang, voice: sound.voice });
  const ended = new Promise((done) => (sentence.onend = sentence.onerror = done));
  speech.speak(sentence);
  return Promise.race([ended, after(2000 + 120 * words.length)]);
}

function ring({ wave, volume, notes }) {
  for (const [frequency, start, length] of notes) {
    const at = audio.currentTime + start;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const level = new GainNode(audio, { gain: 0 });
    level.gain.setTargetAtTime(volume, at, 0.004);
    level.gain.setTargetAtTime(0, at + length * 0.7, length * 0.1);
    tone.connect(level).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length * 1.3);
  }
  return Math.max(...notes.map(([, start, length]) => start + length));
}

audio.onstatechange = () => sound.onChange();
speech?.addEventListener("voiceschanged", () => sound.onChange());
for (const gesture of ["click", "keyup"]) addEventListener(gesture, () => audio.resume());
