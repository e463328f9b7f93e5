// The page's line to the referee: states come down a socket, and commands go up as requests.

import { button, el } from "./dom.js";
import { _ } from "./language.js";

export const session = { deck: { colors: {}, shapes: {} }, invitations: {}, state: null };

export function connect({ onOpen, onState, onClose }) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.deck) {
      Object.assign(session, message);
      onOpen();
    } else {
      onState((session.state = message));
    }
  };
  socket.onclose = () => {
    onClose();
    setTimeout(() => connect({ onOpen, onState, onClose }), 1500);
  };
}

// Gives false if it would change a result and people thought better of it. Rejects with a sentence for them.
export async function send(command) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch(session.commandPath ?? "/command", request).catch(() => null);
  if (response?.status === 409) return (await agreed(await response.text())) && send({ ...command, confirmed: true });
  if (!response?.ok) throw new Error(response ? await response.text() : _("The referee is not running."));
  await session.onAnswer?.(response);
  return true;
}

// The browser's own `confirm` would hold up every sound for as long as it was open.
function agreed(question) {
  const answers = el("div", { class: "row end" },
    button(_("Leave it as it is"), () => asking.close()),
    button(_("Change it"), () => asking.close("yes"), { class: "primary" }));
  const asking = el("dialog", { role: "alertdialog", "aria-label": question }, el("form", {}, el("p", {}, question), answers));
  document.body.append(asking);
  asking.showModal();
  return new Promise((answer) => asking.addEventListener("close", () => {
    asking.remove();
    answer(asking.returnValue === "yes");
  }));
}
