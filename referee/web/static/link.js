// The page's line to the referee: states come down a socket, and commands go up as requests.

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

// Rejects with a sentence for the players.
export async function send(command) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch("/command", request).catch(() => null);
  if (!response?.ok) throw new Error(response ? await response.text() : _("The referee is not running."));
}
