// Keeps a bracket or a score up to date as the tables report. What someone has chosen or typed stays as it is.
const EVERY_MS = 2000;
const main = document.querySelector("main[data-follows]");
const withoutTickets = (html) => html.replaceAll(/name="ticket" value="\w*"/g, "");
let shown = main && withoutTickets(main.innerHTML);
let leaving = false;

// The next page can load between the two halves of a double click, with another button under the pointer.
addEventListener("click", (click) => {
  if (click.detail > 1 && click.target.closest("button, .button")) click.preventDefault();
});
addEventListener("submit", () => (leaving = true));
addEventListener("pageshow", () => (leaving = false));

const edited = (field) => (field.matches("select") ? field.selectedIndex > 0 : field.value !== field.defaultValue);
const description = (control) =>
  control.id || control.getAttribute("href") || [control.form?.elements.players?.value, control.form?.ariaLabel, control.textContent].join();

function replace(html) {
  const fields = [...main.querySelectorAll("select[id], input[id]")].filter(edited);
  const opened = [...main.querySelectorAll("details[open]")];
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  const wanted = focused && description(focused);
  const across = main.querySelector("#bracket")?.scrollLeft;
  main.innerHTML = html;
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, value } of fields) {
    const field = document.getElementById(id);
    if (field && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
  main.querySelector("#bracket")?.scrollTo(across, 0);
  const control = [...main.querySelectorAll("a, summary, button, select, input[id], [tabindex]")].find((each) => description(each) === wanted);
  control?.focus({ preventScroll: true });
  if (control?.type === "text") control.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

async function follow() {
  const answer = document.hidden ? "" : await fetch(location.pathname).then((sent) => sent.text()).catch(() => "");
  const html = new DOMParser().parseFromString(answer, "text/html").querySelector("main[data-follows]")?.innerHTML;
  if (html && !leaving && withoutTickets(html) !== shown) {
    shown = withoutTickets(html);
    replace(html);
  }
  setTimeout(follow, EVERY_MS);
}

if (main) setTimeout(follow, EVERY_MS);
