// Sends this device's camera to the referee. Each message is the time in seconds as a double, then a JPEG.

import { stayAwake } from "./device.js";
import { _ } from "./language.js";

const LONGEST_SIDE_PX = 1280;
const SHORTEST_GAP_MS = 25;
const MOST_IN_FLIGHT = 4; // Beyond this, frames are skipped rather than queued, so slow Wi-Fi adds no delay.
const UNHEARD_MS = 10000; // After this long with nobody to send to, the camera is off until the referee is back.
const REPLACED = 4000;
const DISMISSED = 4001;
const REFUSALS = {
  NotAllowedError: _("The camera is forbidden. Allow it for this page in the browser's site settings, and try again."),
  NotFoundError: _("This device has no camera."),
  NotReadableError: _("The camera is busy. Close the app that is using it, and try again."),
};

const video = document.querySelector("video");
const start = document.querySelector("button");
const canvas = document.createElement("canvas");
let socket = null;
let retry = null;
let heardAt = 0;
let inFlight = 0;
let sentAt = 0;

function say(title, advice) {
  document.querySelector("h1").textContent = title;
  document.getElementById("advice").textContent = advice;
}

function stopFilming() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  [video.srcObject, video.hidden] = [null, true];
}

function stop(title, advice, mayStartAgain = true) {
  stopFilming();
  clearTimeout(retry);
  if (socket) socket.onclose = null;
  socket?.close();
  [socket, start.hidden] = [null, !mayStartAgain];
  say(title, advice);
}

async function film() {
  try {
    const wanted = { facingMode: "environment", width: 1280, height: 720, frameRate: 30 };
    video.srcObject ??= await navigator.mediaDevices.getUserMedia({ video: wanted });
  } catch (error) {
    stop(_("The camera did not start"), REFUSALS[error.name] ?? _("Open the https address that the referee shows, and try again."));
    return false;
  }
  video.srcObject.getVideoTracks()[0].onended = () => stop(_("The camera has stopped"), _("Start it again. The game is kept."));
  video.hidden = false;
  return true;
}

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/phone/socket`);
  inFlight = 0;
  socket.onopen = async () => {
    if (await film()) say(_("Sending to the referee"), _("Keep this page open and the phone still. The computer makes the calls."));
  };
  socket.onmessage = () => {
    heardAt = performance.now();
    inFlight--;
  };
  socket.onclose = ({ code }) => {
    if (code === REPLACED) return stop(_("Another phone has taken over"), _("Start the camera to use this one instead."));
    if (code === DISMISSED) return stop(_("The camera is off"), _("The referee no longer uses this phone. You can close this page."), false);
    if (performance.now() - heardAt > UNHEARD_MS) stopFilming();
    say(_("Cannot reach the referee"), _("Trying again. If it has been restarted, scan its new code."));
    retry = setTimeout(connect, 1000);
  };
}

function sendFrame(now) {
  video.requestVideoFrameCallback(sendFrame);
  if (socket?.readyState !== WebSocket.OPEN || inFlight >= MOST_IN_FLIGHT || now - sentAt < SHORTEST_GAP_MS) return;
  const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  inFlight++;
  sentAt = now;
  // `toBlob` waits for an idle moment, which can be a long time coming, and may finish frames out of order.
  const jpeg = atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]);
  const message = new Uint8Array(8 + jpeg.length);
  new DataView(message.buffer).setFloat64(0, now / 1000, true);
  for (let i = 0; i < jpeg.length; i++) message[8 + i] = jpeg.charCodeAt(i);
  socket.send(message);
}

stayAwake();
video.requestVideoFrameCallback?.(sendFrame);

start.onclick = async () => {
  if (!video.requestVideoFrameCallback) return say(_("This browser is too old"), _("Update it, or open the address in another one."));
  start.hidden = true;
  if (!(await film())) return;
  heardAt = performance.now();
  connect();
};
