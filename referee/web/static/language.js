// Text in the viewer's language. The English must be a literal, or the catalogue will not find it.

import catalogue from "/catalogue.js";
import { bestVoice } from "./device.js";

export const language = catalogue.language;
const messages = new Map(Object.entries(catalogue.messages));
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(language, { useGrouping: false });

const fill = (pattern, values) =>
  pattern.replace(/\{(\w+)\}/g, (whole, name) => (typeof values[name] === "number" ? numbers.format(values[name]) : (values[name] ?? whole)));
const inContext = (context, source) => messages.get(`${context}\x04${source}`)?.[0] ?? source;

export const _ = (source, values = {}) => fill(messages.get(source)?.[0] ?? source, values);
export const pgettext = (context, source, values = {}) => fill(inContext(context, source), values);
export const ngettext = (source, plural, n, values = {}) =>
  fill((messages.get(source) ?? [source, plural])[plurals.select(n) === "one" ? 0 : 1], { n, ...values });

// A name that a learnt deck's owner made up stays as it was typed.
export function colorName(color) {
  const [, kind, rest] = color.match(/^(light|dark|color)-(.+)$/) ?? [];
  if (kind === "color" && /^\d+$/.test(rest)) return _("colour {number}", { number: rest });
  if (kind === "light") return _("light {color}", { color: colorName(rest) });
  if (kind === "dark") return _("dark {color}", { color: colorName(rest) });
  return inContext("colour", color);
}
export const shapeName = (shape) => (/^shape-\d+$/.test(shape) ? _("symbol {number}", { number: shape.slice(6) }) : inContext("shape", shape));
export const seatName = (seat) => inContext("seat", seat[0].toUpperCase() + seat.slice(1));

export const decimal = (number, places = 1) =>
  number.toLocaleString(language, { useGrouping: false, minimumFractionDigits: places, maximumFractionDigits: places });

// Only a voice on this device is used, so nothing that is said leaves it. Android writes de_DE for de-DE.
export function localVoice() {
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService && voice.lang.split(/[-_]/)[0] === language);
  return bestVoice(voices);
}
