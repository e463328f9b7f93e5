// Talks to the referee, and shows slow work with its progress and a way to cancel it.

import { _ } from "/static/language.js";

const ASK_MS = 400;
const [panel, doing, share, cancel, trouble] = ["work", "work-doing", "work-share", "work-cancel", "trouble"].map((id) => document.getElementById(id));

export async function ask(method, path, body) {
  const answer = await fetch(path, { method, body: body && JSON.stringify(body) }).catch(() => null);
  if (!answer) throw new Error(_("The referee does not answer. Is it still running?"));
  if (!answer.ok) throw new Error(await answer.text());
  return answer.status === 204 ? null : answer.json();
}

export function complain(error) {
  Object.assign(trouble, { textContent: error?.message ?? "", hidden: !error });
}

export function showWork(text, done, onCancel) {
  if (doing.textContent !== text) doing.textContent = text;
  if (done) share.value = done;
  else share.removeAttribute("value");
  cancel.onclick = onCancel;
  panel.hidden = false;
}

let busy = false;

// Runs one piece of work at a time, and says why if it fails.
export async function working(work) {
  if (busy) return complain(new Error(_("Wait for the work in hand, or cancel it.")));
  busy = true;
  complain(null);
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    busy = false;
    panel.hidden = true;
  }
}

// Resolves to the address of the job's result.
export async function follow(id) {
  const path = `/disputes/jobs/${id}`;
  for (;;) {
    const job = await ask("GET", path);
    if (job.state === "done") return job.address;
    if (job.state === "failed") throw new Error(job.message);
    if (job.state === "cancelled") throw new Error(_("Cancelled. Nothing of it was kept."));
    showWork(job.doing, job.share, () => ask("DELETE", path).catch(complain));
    await new Promise((resolve) => setTimeout(resolve, ASK_MS));
  }
}

// Opens a dialog. It closes once `save` has succeeded, and otherwise stays open to say why.
export function openForm(id, save) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector("form");
  const refusal = form.querySelector(".error");
  let saving = false;
  refusal.hidden = true;
  form.querySelector("[data-close]").onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (saving) return;
    saving = true;
    try {
      await save(form.elements);
      dialog.close();
    } catch (error) {
      Object.assign(refusal, { textContent: error.message, hidden: false });
      saving = false;
    }
  };
  dialog.showModal();
}
