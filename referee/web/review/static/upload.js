// Sends a dropped or chosen video to the referee, and opens its review.

import { _ } from "/static/language.js";
import { sendVideo } from "./sending.js";
import { follow, working } from "./work.js";

const [drop, chooser] = ["drop", "file"].map((id) => document.getElementById(id));
const review = async (job) => location.assign(await follow(job));

function upload(files) {
  working(async () => {
    if (files.length !== 1) throw new Error(_("Drop one video file at a time."));
    await review(await sendVideo(files[0]));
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

if (drop.dataset.job) working(() => review(drop.dataset.job));
