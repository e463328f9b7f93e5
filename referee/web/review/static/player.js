// The video, stepped by its own frames. Every time here is a time in the original.

import { el } from "/static/dom.js";
import { _, pgettext } from "/static/language.js";
import { ask, complain } from "./work.js";

const MAGNIFIED_CARDS = 1.8;
const [video, slider, play, speed, output, outline] = ["video", "frame", "play", "speed", "clock", "outline"].map((id) => document.getElementById(id));
let times = [0];
let frame = 0;
let onFrame = () => {};

export const now = () => times[frame];
export const shareOf = (t) => nearest(t) / Math.max(1, times.length - 1);

export function clock(t, places = 1) {
  const scale = 10 ** places;
  const ticks = Math.round(t * scale);
  return `${Math.floor(ticks / 60 / scale)}:${((ticks % (60 * scale)) / scale).toFixed(places).padStart(3 + places, "0")}`;
}

const showing = (t) => Math.max(0, times.findLastIndex((each) => each <= t));

function nearest(t) {
  const before = showing(t);
  return times[before + 1] - t < t - times[before] ? before + 1 : before;
}

function show() {
  slider.value = frame;
  output.value = clock(now(), 2);
  slider.ariaValueText = output.value;
  onFrame(now());
}

function go(wanted) {
  if (!video.src) return;
  video.pause();
  frame = Math.min(times.length - 1, Math.max(0, wanted));
  // A little way into the frame, since a time on its edge may round to the one before.
  video.currentTime = now() - times[0] + 0.002;
  show();
}

export const goTo = (t) => go(nearest(t));
export const step = (frames) => go(frame + frames);
export const pause = () => go(frame);

function follow() {
  if (video.paused) return;
  frame = showing(video.currentTime + times[0] + 0.001);
  show();
  magnify();
  requestAnimationFrame(follow);
}

export function drawOutline(quad) {
  outline.firstElementChild.setAttribute("points", quad.join(" "));
}

// Shows the table around `quad` enlarged on every canvas that has asked for it, and follows the frame.
function magnify() {
  for (const canvas of document.querySelectorAll("canvas[data-around]")) {
    const quad = JSON.parse(canvas.dataset.around);
    const scale = video.videoWidth / outline.viewBox.baseVal.width;
    const [x, y] = [0, 1].map((axis) => (scale * quad.reduce((sum, corner) => sum + corner[axis], 0)) / 4);
    const side = MAGNIFIED_CARDS * scale * Math.hypot(quad[0][0] - quad[2][0], quad[0][1] - quad[2][1]);
    if (side) canvas.getContext("2d").drawImage(video, x - side / 2, y - side / 2, side, side, 0, 0, canvas.width, canvas.height);
  }
}

export function magnifier(quad, label) {
  requestAnimationFrame(magnify);
  return el("canvas", { width: 400, height: 400, role: "img", "aria-label": label, "data-around": JSON.stringify(quad) });
}

export async function load(path, whenFrameChanges) {
  const frames = await ask("GET", `${path}/preview.json`);
  [times, onFrame] = [frames.times_s, whenFrameChanges];
  slider.max = times.length - 1;
  outline.setAttribute("viewBox", [0, 0, ...frames.source_px].join(" "));
  video.parentElement.style.setProperty("--shape", frames.source_px.join(" / "));
  video.src = `${path}/preview.mp4`;
}

video.onplay = () => {
  play.textContent = _("Pause");
  follow();
};
video.onpause = () => {
  play.textContent = pgettext("video", "Play");
};
video.onseeked = magnify;
video.onended = () => go(times.length - 1);
video.onerror = () => complain(new Error(_("This browser cannot play H.264 video.")));
video.onclick = play.onclick = () => {
  if (!video.paused) return pause();
  if (frame === times.length - 1) go(0);
  video.play().catch(() => {});
};
slider.oninput = () => go(Number(slider.value));
speed.onchange = () => {
  video.playbackRate = video.defaultPlaybackRate = Number(speed.value);
};
document.getElementById("back").onclick = () => step(-1);
document.getElementById("on").onclick = () => step(1);
