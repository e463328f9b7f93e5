// Keeps a bracket or a score up to date as the tables report, without disturbing someone who is using the page.
const EVERY_MS = 2000;
const main = document.querySelector("main[data-follows]");
const offline = document.getElementById("offline");
let shown = main?.innerHTML;

function inUse() {
  const edited = (field) =>
    field.matches("select") ? field.selectedIndex > 0 : field.value !== "";
  const fields = [...main.querySelectorAll("select, input:not([type=hidden])")];
  return main.querySelector("details[open]") || fields.some((field) => field === document.activeElement || edited(field));
}

function replace(html) {
  const focusable = () => [...main.querySelectorAll("a, summary, [tabindex]")];
  const focused = focusable().indexOf(document.activeElement);
  const across = main.querySelector("#bracket")?.scrollLeft;
  main.innerHTML = shown = html;
  main.querySelector("#bracket")?.scrollTo(across, 0);
  focusable()[focused]?.focus({ preventScroll: true });
}

async function follow() {
  try {
    if (document.hidden) return;
    const answer = await fetch(location.pathname);
    offline.hidden = answer.status !== 403; // A referee that was started again has a new token.
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    const html = page.querySelector("main[data-follows]")?.innerHTML;
    if (html && html !== shown && !inUse()) replace(html);
  } catch {
    offline.hidden = false;
  } finally {
    setTimeout(follow, EVERY_MS);
  }
}

if (main) setTimeout(follow, EVERY_MS);
