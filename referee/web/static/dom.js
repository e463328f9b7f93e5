// Builds elements. Strings only ever become text nodes or attribute values, so a name can never become markup.

import { pgettext } from "./language.js";

const SVG_TAGS = new Set(["svg", "rect", "polygon", "text"]);

export function el(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

// A button with a `key` shows it, and is pressed by it for as long as it is on the page.
export function button(label, onclick, { key, ...attributes } = {}) {
  const hint = key && el("kbd", { "aria-hidden": "true" }, key === "Space" ? pgettext("key", "Space") : key);
  return el("button", { type: "button", onclick, "aria-keyshortcuts": key, "data-id": label.textContent ?? label, ...attributes }, label, hint);
}

const drawnFrom = new Map();

// Redraws a part of the page only when its data has changed, and keeps the keyboard's place in it.
export function draw(id, data, build) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(id) === text) return;
  drawnFrom.set(id, text);
  const part = document.getElementById(id);
  const focused = part.contains(document.activeElement) && document.activeElement.dataset.id;
  part.replaceChildren(...present(build()));
  if (focused) part.querySelector(`[data-id="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

export function listenForKeys() {
  let tabbing = false;
  // The second half of a double click would land on whatever button the first one brought.
  const swallowRepeat = (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", swallowRepeat, { capture: true });
  addEventListener("pointerdown", () => (tabbing = false));
  addEventListener("keydown", (event) => {
    tabbing ||= event.key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input:not([type=range]), select")) return;
    // Space belongs to a button that was reached by Tab, but not to one that a click happened to leave in focus.
    if (event.key === " " && tabbing && event.target.matches("button")) return;
    const key = event.key === " " ? "Space" : event.key.toUpperCase();
    const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
    const target = scope.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`);
    if (!target) return;
    event.preventDefault();
    if (key === "Space") document.activeElement.blur();
    target.click();
  });
}
