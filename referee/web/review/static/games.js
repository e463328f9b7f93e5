// The buttons in a list of past games.

import { open, refuse } from "/static/dialog.js";
import { el } from "/static/dom.js";
import { _ } from "/static/language.js";
import { ask, complain, follow, working } from "./work.js";

function askToDelete(path, button) {
  const item = button.closest("li");
  const loss = !("filmed" in button.dataset)
    ? _("Its calls and corrections are deleted for good.")
    : "counted" in button.dataset
      ? _("The referee's copy of the video is deleted for good. The calls stay, because the game counts in the club.")
      : _("The referee's copy of the video is deleted for good, with every game and correction in it.");
  const parts = [el("b", {}, item.querySelector("h3").textContent), item.querySelector(".about").cloneNode(true), el("p", {}, loss)];
  open(_("Delete this game?"), parts, () => ask("DELETE", path).then(() => location.reload(), (error) => refuse(error.message)));
  document.querySelector("dialog .primary").textContent = _("Delete");
}

const actions = {
  keep: (path, box) => ask("POST", `${path}/keep`, { keep: box.checked }).catch((error) => {
    box.checked = !box.checked;
    complain(error);
  }),
  delete: askToDelete,
  referee: (path) => working(async () => location.assign(await follow((await ask("POST", `${path}/referee`)).job))),
};

for (const control of document.querySelectorAll("[data-do]")) {
  const path = `/games/${encodeURIComponent(control.closest("[data-game]").dataset.game)}`;
  control.onclick = () => {
    actions[control.dataset.do](path, control);
  };
}
