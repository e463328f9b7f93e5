// The one dialog, and the parts that its forms share.

import { button, el } from "./dom.js";
import { _ } from "./language.js";
import { send } from "./link.js";

const dialog = document.getElementById("dialog");
let sending = false;

export function open(title, parts, onSave) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSave();
  };
  dialog.replaceChildren(el("form", { onsubmit },
    el("h2", { id: "dialog-title", tabindex: -1 }, title),
    parts,
    el("p", { class: "error", role: "alert", hidden: true }),
    el("div", { class: "row end" },
      button(onSave ? _("Cancel") : _("Close"), () => dialog.close()),
      onSave && el("button", { class: "primary" }, _("Save")))));
  if (!dialog.open) dialog.showModal();
  // A field would take the keys that the buttons show.
  dialog.querySelector(dialog.querySelector("[aria-keyshortcuts]") ? "h2" : "input, select, button").focus();
}

// Sends the commands in turn and closes, or stays open to say why one was refused or was thought better of.
export async function finish(...commands) {
  if (sending) return;
  sending = true;
  try {
    for (const command of commands.filter(Boolean)) if (!(await send(command))) return;
    dialog.close();
  } catch (refusal) {
    refuse(refusal.message);
  } finally {
    sending = false;
  }
}

export function refuse(why) {
  Object.assign(dialog.querySelector(".error"), { textContent: why, hidden: false }).scrollIntoView({ block: "nearest" });
}

export const group = (legend, ...parts) => el("fieldset", {}, el("legend", {}, legend), parts);
export const row = (...parts) => el("div", { class: "row" }, parts);

// Each choice is a value, or [value, label].
export function select(label, choices, chosen) {
  const options = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  return el("select", { "aria-label": label }, options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}
