// Talks to the referee, and shows slow work with its progress and a way to cancel it.

import { _ } from "/static/language.js";

const ASK_MS = 400;
const MOST_UNANSWERED = 150;
const [panel, doing, share, cancel, trouble] = ["work", "work-doing", "work-share", "work-cancel", "trouble"].map((id) => document.getElementById(id));

export async function ask(method, path, body) {
  const answer = await fetch(path, { method, body: body && JSON.stringify(body) }).catch(() => null);
  if (!answer) throw Object.assign(new Error(_("The referee does not answer. Is it still running?")), { unanswered: true });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.status === 204 ? null : answer.json();
}

export const pause = () => new Promise((resolve) => setTimeout(resolve, ASK_MS));

// A phone that locks or changes network misses a few answers. Only misses while the page is in sight count.
export async function askUntilAnswered(method, path) {
  for (let missed = 0; ; missed += !document.hidden) {
    try {
      return await ask(method, path);
    } catch (error) {
      if (!error.unanswered || missed >= MOST_UNANSWERED) throw error;
      await pause();
    }
  }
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
    const job = await askUntilAnswered("GET", path);
    if (job.state === "done") return job.address;
    if (job.state === "failed") throw new Error(job.message);
    if (job.state === "cancelled") throw new Error(_("Cancelled. Nothing of it was kept."));
    showWork(job.doing, job.share, () => ask("DELETE", path).catch(complain));
    await pause();
  }
}
