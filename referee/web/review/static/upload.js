// Sends a dropped or chosen video to the referee, and opens its review.

import { _ } from "/static/language.js";
import { ask, follow, showWork, working } from "./work.js";

const [drop, chooser] = ["drop", "file"].map((id) => document.getElementById(id));

// Only XMLHttpRequest reports an upload's progress in every browser.
function send(file, path) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const show = (done) => showWork(_("Copying {file}…", { file: file.name }), done, () => request.abort());
    request.upload.onprogress = (event) => show(event.loaded / file.size);
    request.onload = () => (request.status === 200 ? resolve(JSON.parse(request.responseText).job) : reject(new Error(request.responseText)));
    request.onabort = () => reject(new Error(_("Cancelled. Nothing of it was kept.")));
    request.onerror = () => reject(new Error(_("The copy was interrupted, and nothing of it was kept. Try again.")));
    request.open("PUT", path);
    request.send(file);
    show(0);
  });
}

const review = async (job) => location.assign(await follow(job));

function upload(files) {
  working(async () => {
    if (files.length !== 1) throw new Error(_("Drop one video file at a time."));
    const [file] = files;
    const query = new URLSearchParams({ name: file.name, bytes: file.size });
    // A browser does not read a refusal until it has sent the whole file, so it asks first.
    await ask("GET", `/disputes/room?${query}`);
    await review(await send(file, `/disputes/video?${query}`));
  });
}

document.getElementById("choose").onclick = () => chooser.click();
chooser.onchange = () => {
  if (chooser.files.length) upload([...chooser.files]);
  chooser.value = "";
};
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  upload([...event.dataTransfer.files]);
});

if (drop.dataset.unfinished) working(() => review(drop.dataset.unfinished));
