// The moments around a foul, at quarter speed.

import { finish, open, row } from "./dialog.js";
import { button, el } from "./dom.js";
import { _, decimal } from "./language.js";

const SLOWER = 4;

export async function replay(game, foul) {
  const screen = el("img", { class: "replay", alt: _("Slow replay") });
  const slider = el("input", { type: "range", min: 0, value: 0, "aria-label": _("Moment"), oninput: () => show(false) });
  const moment = el("span", { class: "muted" });
  const fetchStills = () => fetch(`/clips/${game.id}-${foul.move}`).then((answer) => answer.json()).catch(() => []);
  let stills = await fetchStills();
  let timer;

  function show(running) {
    clearTimeout(timer);
    const at = Number(slider.value);
    slider.max = stills.length - 1;
    screen.src = `data:image/jpeg;base64,${stills[at].jpeg}`;
    const seconds = decimal(Math.abs(stills[at].t), 2);
    moment.textContent = stills[at].t < 0 ? _("{seconds} s before it landed", { seconds }) : _("{seconds} s after it landed", { seconds });
    if (!running || !screen.closest("dialog[open]")) return;
    const last = at === stills.length - 1;
    timer = setTimeout(last ? again : () => step(at + 1), last ? 1000 : (stills[at + 1].t - stills[at].t) * SLOWER * 1000);
  }

  function step(to) {
    slider.value = to;
    show(true);
  }

  // The moments after the card may still have been arriving when the replay was opened.
  async function again() {
    const fuller = await fetchStills();
    if (fuller.length > stills.length) stills = fuller;
    step(0);
  }

  if (!stills.length) return open(_("Slow replay"), el("p", {}, _("The pictures of that play are no longer held.")));
  const overrule = () => finish({ do: "edit", game: game.id, move: foul.move, verdict: "legal" });
  open(foul.what, [screen, row(slider, moment), row(button(_("Again"), again, { key: "R" }), !foul.check && button(_("Overrule"), overrule, { key: "O" }))]);
  show(true);
}
