// The buttons in a list of past games.

import { ask, complain, follow, openForm, working } from "./work.js";

const actions = {
  keep: (path, box) => ask("POST", `${path}/keep`, { keep: box.checked }).catch((error) => {
    box.checked = !box.checked;
    complain(error);
  }),
  delete: (path) => openForm("delete", () => ask("DELETE", path).then(() => location.reload())),
  referee: (path) => working(async () => location.assign(await follow((await ask("POST", `${path}/referee`)).job))),
};

for (const control of document.querySelectorAll("[data-do]")) {
  const path = `/games/${encodeURIComponent(control.closest("[data-game]").dataset.game)}`;
  control.onclick = () => {
    actions[control.dataset.do](path, control);
  };
}
