"use strict";

// Without scripts, each clip keeps the browser's own controls.
for (const clip of document.querySelectorAll(".clip")) {
  const [video, slider, play, speed, output] = ["video", "input", ".play", "select", "output"].map((part) => clip.querySelector(part));
  const words = document.body.dataset;
  const times = JSON.parse(clip.dataset.times);
  const moment = Number(clip.dataset.moment);
  const last = times.length - 1;
  let frame = Math.max(0, times.findIndex((t) => t >= moment - 0.001));
  let touched = false;

  const show = () => {
    const hundredths = Math.round(times[frame] * 100);
    const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
    slider.value = frame;
    output.value = `${Math.floor(hundredths / 6000)}:${seconds} · ${frame + 1}/${last + 1}`;
  };

  const go = (wanted) => {
    touched = true;
    video.pause();
    frame = Math.min(last, Math.max(0, wanted));
    // A little way into the frame, since a time on its edge may round to the one before.
    const seek = () => { video.currentTime = times[frame] - times[0] + 0.002; };
    if (video.readyState) {
      seek();
    } else {
      video.onloadedmetadata = seek;
      video.preload = "auto";
      video.load();
    }
    show();
  };

  const follow = () => {
    frame = Math.max(0, times.findLastIndex((t) => t - times[0] <= video.currentTime + 0.001));
    show();
    if (!video.paused) requestAnimationFrame(follow);
  };

  const toggle = () => {
    if (!video.paused) return go(frame);
    if (touched && frame === last) video.currentTime = 0;
    touched = true;
    video.play().catch(() => {});
  };

  video.controls = false;
  video.onplay = () => { play.textContent = words.pause; follow(); };
  video.onpause = () => { play.textContent = words.play; };
  video.onerror = () => { output.value = words.unplayable; };
  video.onclick = play.onclick = toggle;
  slider.oninput = () => go(Number(slider.value));
  speed.onchange = () => { video.playbackRate = video.defaultPlaybackRate = Number(speed.value); };
  for (const button of clip.querySelectorAll("[data-step]")) button.onclick = () => go(frame + Number(button.dataset.step));
  clip.querySelector(".controls").hidden = false;
  show();
}
