// Draws cards with the deck's own inks and outlines.

import { el } from "./dom.js";
import { _ } from "./language.js";
import { session } from "./link.js";

const PLACES = {
  1: [[50, 77]],
  2: [[50, 45], [50, 109]],
  3: [[28, 32], [50, 77], [72, 122]],
  4: [[28, 42], [72, 42], [28, 112], [72, 112]],
  5: [[27, 32], [73, 32], [50, 77], [27, 122], [73, 122]],
};
const RADII = { 1: 36, 2: 26, 3: 21, 4: 19, 5: 19 };

function frame(label, paper, ...symbols) {
  const blank = el("rect", { x: 1, y: 1, width: 98, height: 152, rx: 9, ...paper });
  return el("svg", { viewBox: "0 0 100 154", role: "img", "aria-label": label }, blank, symbols);
}

export const emptyPlace = () => frame(_("No card yet"), { fill: "#0002", stroke: "#fff5", "stroke-dasharray": "5 4" });

export function drawn({ card, words }) {
  const outline = card && session.deck.shapes[card.shape];
  if (!outline) {
    const mark = el("text", { x: 50, y: 100, "text-anchor": "middle", "font-size": 64, "font-weight": 800, fill: "#53666d" }, "?");
    return frame(words, { fill: "#d5dcdd" }, mark);
  }
  const radius = RADII[card.count];
  const symbols = PLACES[card.count].map(([x, y]) => el("polygon", {
    points: outline.map(([u, v]) => `${x + u * radius},${y + v * radius}`).join(" "),
    fill: session.deck.colors[card.color],
    stroke: "#0005",
    "stroke-width": 0.6,
  }));
  return frame(words, { fill: "#fdfdf9" }, symbols);
}

// The card as the camera saw it, or a drawing if that picture is no longer held.
export function photographed(played) {
  if (!played.photo) return drawn(played);
  const photo = el("img", { src: played.photo, alt: played.words, onerror: () => photo.replaceWith(drawn(played)) });
  return photo;
}
