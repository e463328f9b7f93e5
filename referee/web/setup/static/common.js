// What the set-up pages share: borrowing the camera, sending photographs, and saying what went wrong.

import { _ } from "/static/language.js";

export const part = (id) => document.getElementById(id);

export function complain(text) {
  const problem = part("problem");
  if (problem.textContent !== text) problem.textContent = text;
  problem.hidden = !text;
}

export function showPicture(pictured) {
  if (part("no-picture")) part("no-picture").hidden = pictured;
}

// Rejects with a sentence for the players.
export async function ask(address, request) {
  const answer = await fetch(address, request).catch(() => null);
  if (!answer?.ok) throw new Error(answer ? await answer.text() : _("The referee is not running."));
  return answer;
}

export const cameraStatus = async () => (await ask("/setup/camera")).json();

// Until the camera is borrowed, only this tells whether it gives a picture.
export async function awaitPicture(complained = false) {
  const status = await cameraStatus().catch(() => null);
  if (!status || !part("no-picture")) return;
  showPicture(status.pictured);
  if (status.problem || complained) complain(status.problem);
  if (!status.pictured) setTimeout(() => awaitPicture(Boolean(status.problem)), 500);
}

// The camera is this page's until `close`. `onLost` is for when it is taken away before the work is done.
export function borrowCamera(address, onState, onLost) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + address);
  const close = () => {
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
  socket.onmessage = ({ data }) => {
    const state = JSON.parse(data);
    if (state.done) close();
    showPicture(state.pictured);
    onState(state);
  };
  socket.onclose = () => {
    complain(_("The camera was taken over by another tab, or the referee has stopped."));
    onLost();
  };
  complain("");
  return { close, send: (text) => socket.send(text) };
}

export function offerPhotographs(address, { onStart = () => {}, onState }) {
  const [button, input] = [part("pick"), part("photographs")];
  const label = button.textContent;
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [files, problems] = [[...input.files], []];
    input.value = "";
    complain("");
    onStart();
    for (const file of files) {
      button.textContent = _("Reading {name}…", { name: file.name });
      try {
        const answer = await ask(`${address}?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
        onState(await answer.json());
      } catch (error) {
        problems.push(error.message);
        complain(problems.join(" "));
      }
    }
    button.textContent = label;
  };
}
