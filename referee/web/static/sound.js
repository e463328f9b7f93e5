// Sounds and speech. Every sound is made here from a few notes, and only voices on this device are used.

import { localVoice } from "./language.js";

// Each note is [hertz, start, length], in seconds.
const SOUNDS = {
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
// These cannot wait for an earlier sentence to finish.
const URGENT = new Set(["foul", "race", "oops", "question", "count", "go", "end"]);

const audio = new AudioContext();
const speech = window.speechSynthesis;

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
    speech?.cancel();
    this.play("done");
    this.onChange();
  },

  play(name, words = "") {
    if (this.muted || this.blocked) return;
    const length = name in SOUNDS ? ring(SOUNDS[name]) : 0;
    if (!words || !this.voice) return;
    const sentence = Object.assign(new SpeechSynthesisUtterance(words), { rate: 1.1, lang: this.voice.lang });
    sentence.voice = this.voice;
    if (URGENT.has(name) || name === "done") speech.cancel();
    sentences = sentences
      .then(() => new Promise((ready) => setTimeout(ready, name === "count" || name === "go" ? 0 : length * 700)))
      .then(() => speech.speak(sentence));
  },
};

// Keeps sentences in order while each waits for its sound to end.
let sentences = Promise.resolve();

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
