// The first page of set-up: previews of the other cameras, and news of the one in use.

import { ask, cameraStatus, complain, part, showPicture } from "./common.js";

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
let leaving = false;
addEventListener("submit", () => (leaving = true));
addEventListener("pageshow", () => (leaving = false));

async function preview(image) {
  const note = image.parentElement.querySelector("small");
  for (;;) {
    await pause(note.textContent ? 3000 : 150);
    if (leaving || document.hidden) continue;
    try {
      const answer = await ask(`/setup/camera/preview?${new URLSearchParams({ name: image.dataset.preview })}`);
      if (answer.status !== 200) continue;
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(await answer.blob());
      note.textContent = "";
    } catch (error) {
      note.textContent = error.message;
    }
  }
}

async function follow() {
  const shown = JSON.stringify(JSON.parse(part("cameras").dataset.cameras));
  for (;;) {
    const status = document.hidden ? null : await cameraStatus().catch(() => null);
    if (status && !leaving) {
      const mended = "retrying" in part("cameras").dataset && !status.problem;
      if (mended || JSON.stringify(status.cameras) !== shown) return location.assign("/setup");
      showPicture(status.pictured);
      if (part("invitation")) part("invitation").hidden = status.pictured;
      if (status.problem && part("video")) complain(status.problem);
    }
    await pause(status?.pictured ? 2000 : 700);
  }
}

document.querySelectorAll("[data-preview]").forEach(preview);
follow();
