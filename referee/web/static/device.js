// The screen and the voices of this device. Safari lends them only to a page that first asks within a click.

const GESTURES = ["click", "keyup"];

// Keeps the screen on from now, or from the first click. A browser lets go whenever the page is hidden.
export function stayAwake() {
  let held = null;
  const ask = async () => {
    if (held && !held.released) return;
    held = await navigator.wakeLock?.request("screen").catch(() => held);
  };
  for (const gesture of GESTURES) addEventListener(gesture, ask, { capture: true });
  document.addEventListener("visibilitychange", ask);
  ask();
}

// On iOS, a page that has once spoken within a click may speak whenever it likes. Saying nothing is enough.
export function allowSpeech() {
  const sayNothing = () => window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  for (const gesture of GESTURES) addEventListener(gesture, sayNothing, { capture: true, once: true });
}

// Apple's joke voices and its robotic older ones, which come first in the alphabet. Safari gives their identifiers,
// Firefox the same behind a prefix, and Chrome only their names.
const ODD_NAMES = "Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Jester|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox";
const ODD = new RegExp(String.raw`com\.apple\.(speech\.synthesis\.voice|eloquence)\.|^(${ODD_NAMES})( \(|$)`);

// The best of one language's voices. Safari calls them all the default, so that alone settles nothing.
export function bestVoice(voices) {
  const merit = (voice) => {
    const chosen = voice.default && voices.every((other) => other === voice || !other.default);
    return 4 * chosen + 2 * !ODD.test(voice.voiceURI) + navigator.languages.includes(voice.lang.replace("_", "-"));
  };
  return [...voices].sort((a, b) => merit(b) - merit(a))[0];
}
