// Copies a video to the referee. A copy that breaks off, as when a phone locks, goes on from where it stopped.

import { stayAwake } from "/static/device.js";
import { _ } from "/static/language.js";
import { ask, askUntilAnswered, pause, showWork } from "./work.js";

const MOST_FRUITLESS_TRIES = 5;

// Resolves to the referee's answer, or to nothing if the line broke. Only XMLHttpRequest reports progress everywhere.
function sendFrom(received, file, path) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const show = (sent) => showWork(_("Copying {file}…", { file: file.name }), (received + sent) / file.size, () => request.abort());
    request.upload.onprogress = (event) => show(event.loaded);
    request.onload = () => (request.status === 200 ? resolve(JSON.parse(request.responseText)) : reject(new Error(request.responseText)));
    request.onabort = () => ask("DELETE", path).finally(() => reject(new Error(_("Cancelled. Nothing of it was kept."))));
    request.onerror = () => resolve({});
    request.open("PUT", path);
    request.send(file.slice(received));
    show(0);
  });
}

// Resolves to the id of the job that it starts. With `game`, the video is of that game's piles.
export async function sendVideo(file, game) {
  const query = new URLSearchParams({ name: file.name, bytes: file.size, modified: file.lastModified, ...(game && { game }) });
  const path = `/disputes/video?${query}`;
  stayAwake();
  for (let tries = 0, before = -1; tries < MOST_FRUITLESS_TRIES; tries++) {
    // A browser does not read a refusal until it has sent the whole file, so it asks first.
    const { job, received } = await askUntilAnswered("POST", path);
    const started = job ?? (await sendFrom(received, file, path)).job;
    if (started) return started;
    if (received > before) [tries, before] = [0, received];
    await pause();
  }
  throw new Error(_("The copy was interrupted. Choose {file} again, and it goes on from where it stopped.", { file: file.name }));
}
