// Fills <select id="language">. The choice is kept in a cookie, so it holds for every page in this browser.

import catalogue from "/catalogue.js";
import { _ } from "./language.js";

const YEAR_S = 365 * 24 * 3600;
const chooser = document.getElementById("language");
const chosen = document.cookie.split("; ").includes(`${catalogue.cookie}=${catalogue.language}`);

for (const [code, name] of Object.entries(catalogue.languages)) {
  chooser.add(Object.assign(new Option(name, code, false, code === catalogue.language), { lang: code }));
}
if (chosen) chooser.add(new Option(_("Automatic"), ""));

chooser.addEventListener("change", () => {
  document.cookie = `${catalogue.cookie}=${chooser.value}; path=/; samesite=lax; max-age=${chooser.value ? YEAR_S : 0}`;
  sessionStorage.setItem("choosing-language", "yes");
  location.reload();
});

// An arrow key changes the choice at once, so the keyboard's place must outlast the reload.
if (sessionStorage.getItem("choosing-language")) chooser.focus();
sessionStorage.removeItem("choosing-language");
